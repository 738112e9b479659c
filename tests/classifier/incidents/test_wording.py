"""The headline, for each mix of what is known."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from classifier.incidents import wording
from classifier.incidents.incident import Episode, EvidenceLine, Impact, Verdict
from tests.classifier.support import scan, traceback

START = datetime(2026, 3, 14, 9, 20, tzinfo=UTC)


def after(minutes):
    return START + timedelta(minutes=minutes)


def incident(condition, **fields):
    (found,) = scan(traceback("KeyError: 'a'"))
    usual = {"episodes": [Episode(START, after(5), 6)], "last_seen": after(5), "evidence": [], "impact": Impact()}
    return replace(found, condition=condition, **usual | fields)


@pytest.mark.parametrize(
    ("condition", "impact", "text"),
    [
        # Pods failing, in all and ready; requests failed and in all.
        ("down", (4, 4, 0, None, None), "Down for 12 min: 0 of 4 pods ready"),
        ("down", (2, 2, 2, 0, 30), "Down for 12 min: 2 of 2 pods failing"),
        ("down", (1, 3, None, None, None), "Down for 12 min: 1 pod failing"),
        ("down", (0, 2, 2, None, None), "Down for 12 min"),
        ("down", (None, None, None, 48, 210), "Down for 12 min: 48 requests failed"),
        ("down", (None, None, None, 9, 9), "Down for 12 min: 9 of 9 requests failed"),
        ("degraded", (2, 2, 2, 48, 210), "Degraded: 48 of 210 requests failed"),
        ("degraded", (1, 4, 3, 48, 210), "Degraded: 3 of 4 pods ready, 48 of 210 requests failed"),
        ("degraded", (1, 4, 4, 0, 210), "Degraded: 1 of 4 pods failing"),
        ("degraded", (2, 2, 0, None, None), "Degraded: 2 pods affected"),
        ("degraded", (1, 1, None, 9, 9), "Degraded: 9 requests failed"),
        ("degraded", (), "Degraded"),
        ("recovered", (3, 43, 40, None, None), "Recovered: 40 pods ready"),
        ("recovered", (1, 1, 0, 48, 210), "Recovered: 48 of 210 requests had failed"),
        ("gone", (4, 4, None, 9, 9), "Gone: its pods were deleted"),
        (None, (1, 1, None, 1, 1), "1 request failed"),
        (None, (1, 2, 0, None, None), "0 of 2 pods ready"),
        (None, (), ""),
    ],
)
def test_the_impact_never_seems_to_deny_the_condition(condition, impact, text):
    assert str(wording.headline(incident(condition, impact=Impact(*impact)), after(12.5))) == text


def test_time_is_left_out_where_it_is_unknown_and_is_never_negative():
    assert str(wording.headline(incident("down", episodes=[]), after(12))) == "Down"
    assert str(wording.headline(incident("down", episodes=[Episode(START, START, 1)]), after(-60))) == "Down"
    assert str(wording.headline(incident("down"), after(-60))) == "Down for 5 min"


def test_a_stall_counts_from_its_last_step():
    stalled = incident(
        "down", cause=Verdict("server.start-stalled", "rule", 1), evidence=[EvidenceLine(None, None, after(-10), "")]
    )
    assert str(wording.headline(stalled, after(7))) == "Down for over 17 min"


def test_a_recovery_on_another_day_has_its_date():
    recovered = incident("recovered", recovered_at=after(21))
    assert str(wording.headline(recovered, after(60))) == "Recovered at 09:41 UTC"
    assert str(wording.headline(recovered, after(24 * 60))) == "Recovered at 2026-03-14 09:41 UTC"


@pytest.mark.parametrize(
    ("status", "arrived", "fields", "text"),
    [
        ("muted", 1, {}, "Down for 1 d 1 h"),
        ("resolved", 1, {"impact": Impact(4, 4, 0)}, "Was down for 5 min"),
        ("open", 1400, {}, "Down for 5 min"),
        ("open", 6, {"evidence": [EvidenceLine("a.log", 7, START, "")]}, "Down for 5 min"),
        ("open", 1400, {"impact": Impact(1, 1, 0)}, "Down for 1 d 1 h: 0 of 1 pod ready"),
    ],
    ids=["followed", "resolved", "old log", "file", "old log of a watched pod"],
)
def test_on_a_server_time_runs_on_only_for_what_is_followed(status, arrived, fields, text):
    assert str(wording.stored_headline(incident("down", **fields), status, after(arrived), after(1500))) == text


def test_a_storms_rate_is_that_of_the_latest_episode():
    earlier = Episode(after(-600), after(-590), 601)
    storm = incident(None, pattern="retry_storm", episodes=[earlier, Episode(START, after(5), 6)])
    assert wording.frequency(storm).endswith("lately one every 1 min")
    assert wording.period(replace(storm, episodes=[earlier, Episode(START, START, 1)])) is None
