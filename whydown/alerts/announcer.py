"""Decides what one receiver is told, given what it has been told before. No database, network or clock."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta

import msgspec
from msgspec.structs import replace

from classifier.incidents.incident import OVER
from ingest.chunk import NODE_PREFIX
from store.incidents.stored import StoredIncident
from whydown.alerts.alert import Alert, Event, rank
from whydown.alerts.collectors import Trouble
from whydown.alerts.describing import describe_end, describe_folding, describe_incidents

_ALERT_NAMES = {"incident": "WhydownIncident", "collector": "WhydownCollector"}
# The members of a group escalate one after another. Within this time, only a further leap is news.
_ECHO = timedelta(hours=1)
_LEAP = 5
ById = Mapping[str, StoredIncident]


class Firing(msgspec.Struct):
    alert: Alert
    told_at: datetime
    told_rate: int = 0
    """The failures in the busiest member's busiest recent half hour."""
    digest: str | None = None
    """The id of the digest that it is in, if it has had no message of its own."""


class Announcer:
    """One round for one receiver.

    `incidents` holds, by id, those that deserve an alert. `known` also holds those that no longer do, and their leads.
    """

    def __init__(self, firing: dict[str, Firing], incidents: ById, known: ById, address: str, now: datetime) -> None:
        self.firing = firing
        self.news: list[Alert] = []
        """What a person should hear of."""
        self.relabelled: list[Alert] = []
        """The end of each label set that has changed, and its successor."""
        self._incidents = incidents
        self._known = known
        self._address = address
        self._now = now

    def follow_incidents(self, ended: set[str]) -> None:
        """Ends the alerts that have no member left, and leaves one alert for each outage."""
        for each in self._of_kind("incident"):
            members = [self._known[one.id] for one in each.alert.incidents if one.id in self._known]
            left = [one for one in members if one.id in self._incidents and one.id not in ended]
            if not left:
                self._end(each, members)
            elif recovered := _recovered_fallout(members, left):
                self._end(each, recovered)
            else:
                staying = {one.id for one in _without_corrected(left)}
                each.alert = replace(each.alert, incidents=[one for one in each.alert.incidents if one.id in staying])
        self._fold_outages()

    def announce(self, due: Sequence[tuple[StoredIncident, Event]]) -> None:
        """Takes the incidents that are routed here, and then brings every alert up to date."""
        homes = {
            key: each
            for each in self._of_kind("incident")
            for member in self._members(each)
            for key in (member.id, _unit(member))
        }
        newcomers: dict[str, list[tuple[StoredIncident, Event]]] = {}
        arrivals: dict[str, list[tuple[StoredIncident, Event]]] = {}
        for incident, event in due:
            if home := homes.get(incident.id) or homes.get(_unit(incident)):
                arrivals.setdefault(home.alert.id, []).append((incident, event))
            else:
                newcomers.setdefault(_unit(incident), []).append((incident, event))
        for each in self._of_kind("incident"):
            self._update(each, arrivals.get(each.alert.id, []))
        for unit in newcomers.values():
            members = [incident for incident, _ in unit]
            self._open(replace(self._describe(members), event=unit[0][1]), _rate(members))

    def follow_collectors(self, troubles: Iterable[Trouble]) -> None:
        current = {trouble.alert.id: trouble for trouble in troubles}
        for each in self._of_kind("collector"):
            if trouble := current.pop(each.alert.id, None):
                self._rewrite(each, trouble.alert)
            else:
                self._end(each)
        for trouble in current.values():
            if trouble.is_sure:
                self._open(trouble.alert)

    def _fold_outages(self) -> None:
        """Fallout may have paged before its cause arrived. Of an outage's alerts, the worst and oldest goes on."""
        homes: dict[str, Firing] = {}
        alerts = self._of_kind("incident")
        for each in sorted(alerts, key=lambda one: (bool(one.digest), rank(one.alert.severity), one.alert.started_at)):
            units = [_unit(member) for member in self._members(each)]
            if home := next((homes[unit] for unit in units if unit in homes), None):
                home.alert = replace(home.alert, incidents=[*home.alert.incidents, *each.alert.incidents])
                del self.firing[each.alert.id]
                self.news.append(describe_folding(each.alert, self._describe(self._members(home)), self._now))
            homes = dict.fromkeys(units, home or each) | homes

    def _describe(self, members: Sequence[StoredIncident]) -> Alert:
        return describe_incidents(members, self._lead_of(members), self._address, self._now)

    def _lead_of(self, members: Sequence[StoredIncident]) -> StoredIncident:
        """A lead that is not routed here still stands for the alert, unless a member has the same fix."""
        first = min(members, key=lambda each: (not each.group, rank(each.severity), int(each.id)))
        lead = self._known.get(first.caused_by or "", first)
        return lead if lead.cause.id != first.cause.id or lead.id in {each.id for each in members} else first

    def _update(self, each: Firing, arrivals: list[tuple[StoredIncident, Event]]) -> None:
        members = list({one.id: one for one in [*self._members(each), *(one for one, _ in arrivals)]}.values())
        told = each.alert.severity
        self._rewrite(each, self._describe(members))
        escalating = [incident for incident, event in arrivals if event == "escalating"]
        is_echo = self._now - each.told_at < _ECHO and _rate(escalating) < _LEAP * each.told_rate
        if each.alert.severity != told or (escalating and not is_echo):
            each.alert = replace(each.alert, event="escalating")
            each.told_at, each.told_rate = self._now, _rate(members)
            self.news.append(each.alert)

    def _rewrite(self, each: Firing, fresh: Alert) -> None:
        """The labels of its place stay and its severity never falls, so members come and go without a new page."""
        old = each.alert
        severity = min(old.severity, fresh.severity, key=rank)
        labels = old.labels | {"severity": severity}
        # To Alertmanager other labels are another page, which the arrival of an outage's lead is not worth.
        if fresh.url == old.url and fresh.cause != old.cause:
            labels["cause"] = fresh.cause or ""
        each.alert = replace(
            fresh, id=old.id, event=old.event, severity=severity, started_at=old.started_at, labels=labels
        )
        if labels != old.labels:
            self.relabelled += [replace(old, event="ended", ended_at=self._now), each.alert]

    def _open(self, alert: Alert, rate: int = 0) -> None:
        named = {
            name: getattr(alert, name) for name in ("severity", "cause", "cluster", "namespace", "workload", "node")
        }
        labels = {"alertname": _ALERT_NAMES[alert.kind], "alert_id": alert.id, **named}
        alert = replace(alert, labels={name: value for name, value in labels.items() if value})
        self.firing[alert.id] = Firing(alert, self._now, rate)
        self.news.append(alert)

    def _end(self, each: Firing, members: Sequence[StoredIncident] = ()) -> None:
        del self.firing[each.alert.id]
        self.news.append(describe_end(each.alert, members, self._now))

    def _of_kind(self, kind: str) -> list[Firing]:
        return [each for each in self.firing.values() if each.alert.kind == kind]

    def _members(self, each: Firing) -> list[StoredIncident]:
        return [self._incidents[member.id] for member in each.alert.incidents]


def _recovered_fallout(members: Sequence[StoredIncident], left: Sequence[StoredIncident]) -> list[StoredIncident]:
    """No line says that a node is well again, so its outage is over when the last of its workloads has recovered."""
    if not all(each.workload.startswith(NODE_PREFIX) for each in left):
        return []
    return [each for each in members if each.condition in OVER and each.id not in {one.id for one in left}]


def _without_corrected(members: Sequence[StoredIncident]) -> Sequence[StoredIncident]:
    """One that a correction has taken out of the outage is another problem, and gets an alert of its own."""
    sizes = Counter(map(_unit, members))
    return [each for each in members if each.cause.by != "user" or sizes[_unit(each)] > 1] or members[:1]


def _unit(incident: StoredIncident) -> str:
    return f"group {incident.group}" if incident.group else incident.id


def _rate(members: Iterable[StoredIncident]) -> int:
    return max((half_hour.count for each in members for half_hour in each.activity[-2:]), default=0)
