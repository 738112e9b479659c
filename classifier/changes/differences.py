"""Lists how a failing start differs from healthy ones, likeliest first."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from classifier.changes.banners import Traits, banner_traits
from classifier.changes.knowledge import knowledge
from classifier.changes.lineage import Specimen
from classifier.changes.openings import OpeningOf
from classifier.incidents.incident import Change, Incident
from classifier.records import PodProfile
from ingest.container_specs import ARGUMENTS, DIGEST, IMAGE, VARIABLES, read_setup

Source = Literal["pod", "banner"]
AllTraits = dict[tuple[Source, str], Traits]
"""By where they are from. Only those under one key are compared."""
_NODE = "node"
_IN_CONTAINER = " in container "
_MOST_CHANGES = 30
_VALUE_CHARS = 300


def traits_of(specimen: Specimen, container: str, opening_of: OpeningOf) -> AllTraits:
    traits = _pod_traits(specimen.pod, container) if specimen.pod else {}
    if node := specimen.origin.node:
        traits["pod", _NODE] = Traits({_NODE: node})
    if start := specimen.start:
        if start.origin.image:
            # A collector may spell an image otherwise than the pod does.
            traits["pod", "collector"] = Traits({IMAGE: start.origin.image})
        if opening := opening_of(start):
            traits |= {("banner", key): each for key, each in banner_traits(opening, is_first=start.is_first).items()}
    return traits


def setups_of(pod: PodProfile) -> dict[str, dict[str, str]]:
    """Gives each container's. Where it was told twice, as by an older watcher, the fuller account wins."""
    setups: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for container, text in sorted(pod.setups, key=lambda each: len(each[1])):
        setups[container] |= read_setup(text)
    return setups


def sources_in_common(failing: AllTraits, others: Sequence[AllTraits]) -> list[Source]:
    shared = {
        key[0] for other in others for key, own in failing.items() if key in other and _comparable(own, other[key])
    }
    return sorted(shared, reverse=True)


def differences(
    failing: AllTraits, healthy: Sequence[AllTraits], against: Literal["start", "siblings"]
) -> list[Change]:
    """Gives what the failing start shares with none of the healthy ones."""
    changes: dict[str, Change] = {}
    for key, own in failing.items():
        values: defaultdict[str, set[str | None]] = defaultdict(set)
        others = [each[key] for each in healthy if key in each]
        for what in {what for other in others for what in _comparable(own, other)}:
            values[what] = {other.values.get(what) for other in others if other.complete or what in other.values}
        for what, known in values.items():
            if (after := own.values.get(what)) not in known:
                before = ", ".join(sorted(filter(None, known))) or None
                changes.setdefault(what, _brief(Change(what, before, after, against)))
    # Another image has another digest.
    return [
        change for what, change in changes.items() if DIGEST not in what or what.replace(DIGEST, IMAGE) not in changes
    ]


def ranked(changes: Sequence[Change], incident: Incident) -> list[Change]:
    """The failing container comes before its neighbours, and there what the failure itself points at."""
    said = "\n".join([incident.title, *(line.text for line in incident.evidence)]).lower().replace("-", "_")
    suspects = [pattern for cause, pattern in knowledge().suspects.items() if incident.cause.id.startswith(cause)]
    likeliest = knowledge().likeliest

    def rank(change: Change) -> tuple[object, ...]:
        what, _, neighbour = change.what.partition(_IN_CONTAINER)
        usual = next((at for at, pattern in enumerate(likeliest) if pattern and re.search(pattern, what)), None)
        is_suspect = any(re.search(pattern, what) for pattern in suspects)
        is_named = "_" in what and what.removeprefix("variable ").lower() in said
        is_last_resort = what == _NODE and not is_suspect
        order = likeliest.index("") if usual is None else usual
        return is_last_resort, bool(neighbour), not is_named, not is_suspect, order, change.what

    return sorted(changes, key=rank)[:_MOST_CHANGES]


def _pod_traits(pod: PodProfile, failing: str) -> AllTraits:
    setups = setups_of(pod)
    traits: AllTraits = {}
    present = {}
    for container, setup in setups.items():
        place = "" if container == failing or len(setups) == 1 else _IN_CONTAINER + container
        present[f"container {container}"] = "present"
        for what in (DIGEST, ARGUMENTS):
            if value := setup.pop(what, ""):
                traits["pod", f"{what} {container}"] = Traits({what + place: value})
        setup |= {f"variable {name}": "set" for name in setup.pop(VARIABLES, "").split()}
        if setup:
            traits["pod", f"setup {container}"] = Traits({what + place: each for what, each in setup.items()}, True)
    return traits | {("pod", "containers"): Traits(present, complete=True)} if present else traits


def _comparable(one: Traits, other: Traits) -> set[str]:
    return one.values.keys() | other.values.keys() if one.complete else one.values.keys() & other.values.keys()


def _brief(change: Change) -> Change:
    """Of arguments, only the flags that differ are given."""
    before, after = change.before, change.after
    if change.what.startswith(ARGUMENTS) and before and after:
        old, new = (re.split(r" (?=-)", text) for text in (before, after))
        if set(old) != set(new):
            before = " ".join(flag for flag in old if flag not in new) or None
            after = " ".join(flag for flag in new if flag not in old) or None
    return Change(change.what, _cut(before), _cut(after), change.against)


def _cut(value: str | None) -> str | None:
    return value if not value or len(value) <= _VALUE_CHARS else value[: _VALUE_CHARS - 1] + "…"
