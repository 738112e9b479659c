"""A draft names the failure that it was made from, the next one like it, and no other."""

import pytest
import yaml

from classifier.catalog import load_catalog
from classifier.catalog.checking import check_causes
from classifier.scan import scan_text
from classifier.teaching.draft import draft_cause
from classifier.teaching.preview import preview_cause
from classifier.teaching.wording import Wording
from ingest.errors import BadInput
from tests.support.records import traceback

FAILURES = [
    # The failure, the same again, and another.
    (
        "ERROR shard 3 of /data/a1/index.bin is sealed since 2026-03-14 (request 9f2c41d07be35a10)",
        "ERROR shard 17 of /mnt/b/index.bin is sealed since 2026-04-01 (request 77aa01bc3de45f02)",
        "ERROR shard 3 of /data/a1/index.bin is empty",
    ),
    (
        "ERROR quota service answered status 402 for tenant=acme",
        "ERROR quota service answered status 402 for tenant=globex",
        "ERROR quota service answered status 418 for tenant=acme",
    ),
    (traceback("KeyError: 'user'", "look_up"), traceback("KeyError: 'user'", "look_up"), traceback("KeyError: 'user'")),
    (
        traceback('RuntimeError: it\'s {{ sealed }}: [a*b] # 12 "ü" \\ $HOME'),
        traceback('RuntimeError: it\'s {{ sealed }}: [a*b] # 7 "ü" \\ $HOME', "other"),
        traceback("RuntimeError: it's open"),
    ),
    (
        traceback("ModuleNotFoundError: No module named 'acme_licence'"),
        traceback("ModuleNotFoundError: No module named 'acme_licence'", "other"),
        traceback("ModuleNotFoundError: No module named 'acme_licence_tools'"),
    ),
    (
        "[2026-03-14 09:00:00 +0000] [7] [ERROR] The gate is barred",
        "[2026-03-15 10:00:00 +0000] [8] [ERROR] The gate is barred",
        "[2026-03-14 09:00:00 +0000] [7] [ERROR] The gate is gone",
    ),
    (
        "  Warning  WidgetJammed  3m  kubelet  the widget driver refused slot 4",
        "  Warning  WidgetJammed  9s  kubelet  the widget driver refused slot 11",
        "  Warning  WidgetJammed  3m  kubelet  the widget driver is gone",
    ),
]


@pytest.fixture(scope="module")
def catalog(signatures):
    return signatures.catalog


@pytest.fixture(scope="module")
def drafted(catalog, tmp_path_factory):
    """Gives a folder with a draft of each failure, and their ids."""
    folder = tmp_path_factory.mktemp("drafts")
    drafts = [draft_cause(scan_text(first, catalog)[0], catalog) for first, _, _ in FAILURES]
    for draft in drafts:
        (folder / f"{draft.id}.yaml").write_text(draft.text)
    return folder, [draft.id for draft in drafts]


def test_drafts_pass_the_check_as_they_are(drafted):
    assert check_causes(drafted[0]) == (len(FAILURES), [])


@pytest.mark.parametrize("number", range(len(FAILURES)))
def test_a_draft_names_its_failure_and_the_next_and_no_other(drafted, number):
    taught = load_catalog(drafted[0])
    named = [[each.cause.id for each in scan_text(log, taught)] == [drafted[1][number]] for log in FAILURES[number]]
    assert named == [True, True, False]


def test_the_names_of_its_place_are_not_part_of_the_wording():
    assert Wording("model fern refused by fern-0: fernery is shut", ["fern", "fern-0"]).pattern == (
        r"model \S+ refused by \S+: fernery is shut"
    )


@pytest.mark.parametrize(
    ("log", "why"),
    [("RuntimeError: Engine core initialization failed.", "only a symptom"), ("ERROR 12 x 7", "too few fixed words")],
)
def test_what_no_signature_should_name_is_refused(catalog, log, why):
    with pytest.raises(BadInput, match=why):
        draft_cause(scan_text(log, catalog)[0], catalog)


def test_a_silent_exit_gives_no_draft_and_stays_with_a_cause_that_replaces_its_own(catalog):
    log = "".join(
        f"2026-03-14T12:0{minute}:00Z INFO:     Started server process [1]\n"
        f"2026-03-14T12:0{minute}:01Z INFO:     Waiting for application startup.\n"
        for minute in range(4)
    )
    (incident,) = scan_text(log, catalog)
    with pytest.raises(BadInput, match="no line of the log reports"):
        draft_cause(incident, catalog)
    assert effects(cause_file(id=incident.cause.id), catalog, {"a": log}) == {"a": ("keeps", "process.silent-exit")}


def cause_file(**keys):
    cause = {"id": "acme.sealed", "summary": "Sealed", "depth": 75, "meaning": "-", "remedy": "-"}
    return yaml.dump(cause | {"signatures": [{"match": "ledger"}], "examples": ["ERROR ledger"]} | keys).encode()


def effects(file, catalog, logs):
    incidents = [(name, scan_text(log, catalog)[0]) for name, log in logs.items()]
    return {match.id: (match.effect, match.cause) for match in preview_cause(file, catalog, incidents).matches}


def test_a_preview_tells_what_is_named_from_what_is_taken_and_what_stays(catalog):
    logs = {
        "unknown": traceback("RuntimeError: the ledger is sealed"),
        "shallower": traceback("PermissionError: [Errno 13] Permission denied: '/srv/ledger'"),
        "deeper": traceback("OSError: [Errno 28] No space left on device: '/srv/ledger'"),
        "unrelated": traceback("KeyError: 'user'"),
    }
    depth = catalog.causes["host.disk-full"].depth - 1
    assert effects(cause_file(depth=depth), catalog, logs) == {
        "unknown": ("names", "unknown"),
        "shallower": ("takes", "access.file-permission"),
        "deeper": ("yields", "host.disk-full"),
    }


def test_a_preview_of_a_replacement_says_what_it_would_lose(catalog):
    file = cause_file(id="deps.module-missing", signatures=[{"match": "No module named 'cv2'"}])
    logs = {name: traceback(f"ModuleNotFoundError: No module named '{name}'") for name in ("cv2", "yaml")}
    assert [effect for effect, _ in effects(file, catalog, logs).values()] == ["keeps", "releases"]


def test_a_preview_warns_of_a_wide_signature_and_runs_no_template(catalog):
    endless = "{{ 9 ** (9 ** 99) }}"
    file = cause_file(signatures=[{"match": "out of memory"}], depth=99, remedy=endless, derive={"a": endless})
    preview = preview_cause(file, catalog, [])
    assert "gpu.out-of-memory" in preview.takes_examples_of
    assert preview.problems == ["examples 1: the example gives unknown"]


@pytest.mark.parametrize(
    ("file", "error"),
    [
        (b"id: [", "line 1: not YAML"),
        (b"\xff\x00", "not a cause file"),
        (b"[" * 5000, "not a cause file"),
        (cause_file(depth="deep"), r"Expected `int`.*\$.depth"),
        (cause_file(signatures=[{"match": "(ledger"}]), "^not a regular expression"),
        (cause_file(remedy="{{ a"), "line 1 of a template"),
    ],
    ids=["YAML", "bytes", "nesting", "type", "pattern", "template"],
)
def test_a_file_that_would_not_load_is_refused_with_the_reason(catalog, file, error):
    with pytest.raises(BadInput, match=error):
        preview_cause(file, catalog, [])
