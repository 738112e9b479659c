import hashlib
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import sqlalchemy as sa

from ingest.masking.masker import Masker
from tests.support.sites import run_whydown

# Put together here, so that no scanner takes this file for a leak.
FILL = "Zq7xK2mP9vLw4Rt8Yb3Nc6Hd1Fs5Gj0A"
SECRETS = [
    ("key {}", "AKIA" + "Q7XK2MP9VLW4RT8Y"),
    ("aws_secret_access_key = {}", FILL + "/abc+123"),
    ("maps {}", "AIza" + FILL + "abc"),
    ("AccountName=a;AccountKey={};EndpointSuffix=core.windows.net", FILL + "=="),
    ("Invalid user token {}.", "hf_" + FILL + "ab"),
    ("cloning with {}", "ghp_" + FILL + "abcd"),
    ("cloning with {}", "github_pat_" + FILL),
    ("Incorrect API key provided: {}", "sk-proj-" + FILL),
    ("claims {}", f"eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.{FILL}"),
    ("Authorization: Bearer {}", "plainwordsonly"),
    ("headers={{'authorization': 'Basic {}'}}", "dXNlcjpwYXNz"),
    ("connecting to postgresql://app:{}@db:5432/shop", "s3cr@t!"),
    ("redis://:{}@cache:6379/0", "hunter2"),
    ("DB_PASSWORD={} DB_HOST=db", "hunter2"),
    ('{{"password": "{}", "user": "app"}}', "two words"),
    ("Namespace(api_key='{}', port=8000)", "hunter2"),
    ("args: --api-key {} --port 8000", "hunter22"),
    ("x-api-key: {}", "hunter22"),
    ("GET https://b.s3.example.com/m.bin?X-Amz-Expires=60&X-Amz-Signature={}", "9f2c41d07be35a10" * 4),
    ("https://a.blob.example.net/m?sv=2022&sig={}", "abc%2BdefGHI123%3D"),
    ("-----BEGIN RSA " + "PRIVATE KEY-----\\n{}\\n-----END RSA PRIVATE KEY-----", FILL),
    ("{}", FILL * 2),
    ("Received request cmpl-1: prompt: '{}', params: SamplingParams(n=1)", "my diagnosis is private"),
    ("Generated response chatcmpl-1: output: '{}', finish_reason: stop", "private answer"),
    ('request {{"messages": [{{"role": "user", "content": "{}"}}]}}', "private question"),
    ("prompt_token_ids: [{}], lora_request: None", "128000, 9906, 1917"),
]
NEEDED = [
    'User "system:serviceaccount:ml:default" cannot get resource "secrets" in API group ""',
    'MountVolume.SetUp failed for volume "token" : secret "hf-token" not found',
    "This model's maximum context length is 4096 tokens. max_tokens=5000, pad_token=</s>",
    "Namespace(api_key=None, hf_token=None, tokenizer='org/model')",
    'FATAL: password authentication failed for user "app"',
    "image registry.example.com/app@sha256:" + "9f2c41d07be35a10" * 4,
    "Failed to fetch https://storage.example.com:8443/models/a@b/config.json",
    "error: invalid token: expired",
]


def mask(text, **options):
    return Masker(**options).mask(f"{text}\n".encode()).decode()[:-1]


@pytest.mark.parametrize(("line", "secret"), SECRETS)
def test_a_secret_is_masked_plain_or_inside_json(line, secret):
    for text in (line.format(secret), json.dumps({"log": line.format(secret) + "\n"})):
        masked = mask(text)
        assert "[masked]" in masked
        assert not any(part in masked for part in (secret[:6], secret[-6:]))
    json.loads(masked)


@pytest.mark.parametrize("line", NEEDED)
def test_what_diagnosis_needs_is_left(line):
    assert mask(line) == line


def forms(name):
    return Path(__file__).with_name(name).read_text("utf-8").splitlines()


@pytest.mark.parametrize("line", forms("private.txt"))
def test_a_value_is_masked_however_it_is_written(line):
    assert "ZQX" in line and "ZQX" not in mask(line)


@pytest.mark.parametrize("line", forms("harmless.txt"))
def test_a_line_that_only_speaks_of_tokens_or_keys_is_left(line):
    assert mask(line) == line


@pytest.mark.parametrize("form", [*map(json.loads, forms("escaped.jsonl"))], ids=lambda form: form["name"])
def test_lists_wrappers_colours_and_later_lines(form):
    assert mask(form["text"]) == form["text"] if form["keep"] else "ZQX" not in mask(form["text"])


def test_a_long_line_is_diagnosed_however_busy_the_other_threads_are(site):
    line = "token=none " * 80_000 + "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB"
    stop = threading.Event()

    def keep_busy():
        while not stop.is_set():
            hashlib.sha256(line.encode()).digest()

    with ThreadPoolExecutor(4) as pool:
        for _ in range(4):
            pool.submit(keep_busy)
        try:
            site.send(line)
            causes = [each["cause"]["id"] for each in site.incidents()]
        finally:
            stop.set()
    assert causes == ["gpu.out-of-memory"] and site.lines()[0]["text"] == line


@pytest.mark.parametrize(
    "line",
    [
        "ERROR Failed to generate for prompt: 'ZQX my diagnosis is private'",
        'ERROR request failed {"messages": [{"role": "user", "content": "ZQX my diagnosis"}]}',
        "ValueError: could not handle inputs='ZQX what is my balance'",
    ],
)
def test_a_prompt_never_becomes_a_title(site, line):
    site.send(line)
    (incident,) = site.incidents()
    assert "ZQX" not in json.dumps(incident)


def test_users_add_patterns_and_may_keep_prompts():
    assert (
        mask("card 4111-1111 and prompt: 'hi'", patterns=[r"\d{4}-\d{4}"], prompts=False)
        == "card [masked] and prompt: 'hi'"
    )
    with pytest.raises(ValueError, match="not a regular expression"):
        Masker(["("])


def test_no_secret_reaches_the_database_or_scan(site, tmp_path):
    text = "".join(f"ERROR failed: {line.format(secret)}\n" for line, secret in SECRETS)
    site.send(text)
    site.http.post("/api/v1/ingest/text", content=text)
    assert site.incidents()
    with site.engine.connect() as connection:
        stored = str(
            connection.execute(sa.text("SELECT text FROM chunks UNION SELECT body::text FROM incidents")).all()
        )
    outputs = (
        stored
        + site.http.post("/api/v1/diagnose", content=text).text
        + run_whydown("scan", "--json", input=text).stdout
    )
    assert [secret for _, secret in SECRETS if secret in outputs] == []


def test_a_prompt_is_never_classified(site):
    site.send(
        "INFO got a request, prompt: 'explain Traceback (most recent call last): RuntimeError: CUDA out of memory.'"
    )
    site.send("prompt=\"ModuleNotFoundError: No module named 'cv2'\"", life=1)
    assert site.incidents() == []
