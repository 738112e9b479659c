"""What is remembered of one line never changes what another line is found to say."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.lines.unwrap import strip_wrappers
from ingest.matching.cues import parse_pattern
from tests.classifier.support import catalog, scan_bytes


def tells_digits_apart(pattern):
    """If not, the pattern matches a text just where it matches that text zeroed."""
    return _tells_apart(parse_pattern(pattern))


def _tells_apart(node):
    if node is None or isinstance(node, int):
        return False
    match getattr(node[0], "name", "") if len(node) else "":
        case "LITERAL" | "NOT_LITERAL":
            return node[1] in tuple(b"0123456789")
        case "RANGE":
            return len({node[1][0] <= digit <= node[1][1] for digit in b"0123456789"}) > 1
        case "GROUPREF":
            return True
    return any(map(_tells_apart, node))


@pytest.mark.parametrize(
    ("pattern", "tells"),
    [
        (r"took \d{1,3} ms", False),
        (r"(?P<id>[a-z0-9]+)(?!\S)|[^ -~]?", False),
        (r"(?:a|b(?=x(c|5)))+", True),
        (r"[^4]", True),
        (r"code [1-9]", True),
        (r"[!-/]|[+-\x34]", True),
        (r"gpu0-9", True),
        (r"(?P<n>\d+) of (?P=n)", True),
    ],
)
def test_a_pattern_is_known_to_tell_digits_apart(pattern, tells):
    assert tells_digits_apart(pattern) is tells


def test_no_prefix_tells_digits_apart():
    """Prefixes are matched once for all lines that differ only in digits."""
    prefixes = [prefix.match for runtime in catalog().runtimes for prefix in runtime.prefixes]
    assert prefixes
    assert list(filter(tells_digits_apart, prefixes)) == []


def test_lines_of_one_layout_keep_their_own_workers_and_models():
    for worker, model in (("9000", "bert2"), ("9137", "bert7")):
        raw = f"[rank{worker[1]}]: 2026-03-14T12:00:00,000 [WARN ] W-{worker}-{model}_1.0 a.B{worker} - é {worker}"
        line = strip_wrappers(0, raw, catalog())
        assert (line.scope, line.model, line.text) == (worker, model, f"é {worker}")
        assert line.thread == f"rank{worker[1]}W-{worker}-{model}_1.0"
        assert re.fullmatch(rf"rank{worker[1]}p\d+a\.B{worker}", line.voice)


def example_lines():
    logs = (getattr(example, "log", example) for cause in catalog().causes.values() for example in cause.examples)
    return [line for log in logs for line in log.splitlines() if re.search("[0-9]", line)]


@settings(max_examples=5, deadline=None, derandomize=True)
@given(st.permutations("0123456789"))
def test_a_line_hits_every_rule_that_matches_it_whatever_digits_came_before(digits):
    rules = {hit.rule for line in example_lines() for hit in catalog().hits_in(line)}
    patterns = {rule: re.compile(rule.pattern.match, re.IGNORECASE | re.MULTILINE) for rule in rules}
    for line in example_lines()[int(digits[0]) :: 10]:
        for text in (line.translate(str.maketrans("0123456789", "".join(digits))), line):
            matching = {rule for rule, pattern in patterns.items() if pattern.search(text)}
            assert {hit.rule for hit in catalog().hits_in(text)} & rules == matching, text


def test_messages_that_differ_only_in_a_status_code_have_their_own_causes():
    error = "requests.exceptions.HTTPError: {} Client Error: Refused for url: https://api.example.com/v1\n"
    causes = [scan_bytes(error.format(code).encode())[0].cause.id for code in (418, 403, 429, 418)]
    assert causes[0] == causes[3] == "unknown"
    assert len(set(causes)) == 3
