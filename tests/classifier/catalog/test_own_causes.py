import pytest
from typer.testing import CliRunner

from classifier.catalog import load_catalog
from classifier.scan import scan_text
from whydown.cli import app

CAUSE = """\
id: license.expired
summary: The licence has expired
depth: 80
meaning: The licence server refused a checkout.
signatures:
  - match: 'license for (?P<feature>\\w+) has expired'
remedy: Renew {{ feature }}.
examples:
  - log: ERROR license for asr has expired
near_misses:
  - INFO license for asr expires soon
"""


def check(folder, text):
    (folder / "license.expired.yaml").write_text(text)
    return CliRunner().invoke(app, ["causes", "test", str(folder)])


def test_a_sound_cause_passes_and_is_used(tmp_path):
    assert check(tmp_path, CAUSE).exit_code == 0
    (incident,) = scan_text("license for asr has expired", load_catalog(tmp_path))
    assert (incident.cause.id, incident.remedy) == ("license.expired", "Renew asr.")


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("depth: 80", "depth: deep", "3: Expected `int`"),
        ("has expired'", "(has expired'", "6: not a regular expression"),
        ("{{ feature }}", "{{ feature", "7: line 1 of the template"),
        ("ERROR license for", "ERROR permit for", "9: the example gives unknown"),
        ("INFO license for asr expires soon", "license for tts has expired", "11: the near miss gives this cause"),
    ],
    ids=["type", "pattern", "template", "example", "near miss"],
)
def test_a_problem_names_its_file_and_line(tmp_path, old, new, problem):
    result = check(tmp_path, CAUSE.replace(old, new))
    assert result.exit_code == 1
    assert f"license.expired.yaml:{problem}" in result.output


def test_a_slow_pattern_is_switched_off_and_the_other_causes_go_on(tmp_path, caplog):
    slow = "license (?:a|aa)+$"
    (tmp_path / "license.expired.yaml").write_text(CAUSE.replace("license for (?P<feature>\\w+) has expired", slow))
    catalog = load_catalog(tmp_path)
    incidents = scan_text(f"license {'a' * 80}!\n" * 20 + "Segmentation fault", catalog)
    assert [incident.cause.id for incident in incidents] == ["process.native-crash"]
    assert catalog.slow_patterns == {slow}
    assert slow in caplog.text


@pytest.mark.parametrize(
    ("name", "key", "shared"),
    [
        ("k8s.evicted", "", "node"),
        ("access.token-expired", "", "token"),
        ("gpu.too-hot", "", "node"),
        ("host.fan-stopped", "", "node"),
        ("network.cable-cut", "", "node"),
        ("k8s.webhook-slow", "", ""),
        ("license.expired", "", ""),
        ("gpu.out-of-memory", 'shared: ""', ""),
    ],
)
def test_a_cause_that_does_not_say_what_is_shared_follows_the_built_in_ones(tmp_path, name, key, shared):
    (tmp_path / "own.yaml").write_text(CAUSE.replace("license.expired", name) + key)
    assert load_catalog(tmp_path).causes[name].shared == shared
