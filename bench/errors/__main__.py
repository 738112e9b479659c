import argparse
import random
from collections import Counter
from itertools import chain, zip_longest
from pathlib import Path

from bench.errors.programs import Listed, as_logged, list_errors, programs
from classifier.catalog import load_catalog
from classifier.incidents.incident import UNKNOWN, Incident
from classifier.scan import scan_text

_OUTCOMES = ("wording", "place", UNKNOWN, "nothing")


def draw(errors: list[Listed], count: int, seed: int) -> list[Listed]:
    """Takes equally many from each path, as far as it has them. Else the models' own files would fill the draw."""
    by_path: dict[str, list[Listed]] = {}
    for listed in random.Random(seed).sample(errors, len(errors)):
        by_path.setdefault(listed.path, []).append(listed)
    in_turn = [listed for listed in chain.from_iterable(zip_longest(*by_path.values())) if listed]
    return sorted(in_turn[:count], key=lambda listed: (listed.path, listed.error))


def outcome_of(incidents: list[Incident]) -> tuple[str, str]:
    """Gives what the first incident's cause rests on, and the cause."""
    if not incidents:
        return "nothing", ""
    cause = incidents[0].cause
    if cause.id == UNKNOWN:
        return UNKNOWN, ""
    return "place" if cause.by_place else "wording", cause.id


def main(arguments: list[str] | None = None) -> None:
    known = programs()
    parser = argparse.ArgumentParser(prog="python -m bench.errors", description="See docs/places.md.")
    parser.add_argument("program", choices=known)
    parser.add_argument("folders", nargs="+", type=Path, help="its installed package, or its checkouts")
    parser.add_argument("--draw", type=int, metavar="N", help="take N errors at random, not all")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--last-frame", action="store_true", help="cut each stack to one frame, as a paste may")
    parser.add_argument("--show", choices=("list", "logs"), help="print each error with its cause, or its whole log")
    given = parser.parse_args(arguments)
    program, catalog = known[given.program], load_catalog()
    errors = list_errors(program, given.folders)
    if not errors:
        parser.error(f"found none of {given.program}'s errors in {', '.join(map(str, given.folders))}")
    outcomes: Counter[tuple[str, str]] = Counter()
    causes: Counter[str] = Counter()
    for listed in draw(errors, given.draw or len(errors), given.seed):
        log = as_logged(program, listed, last_frame_only=given.last_frame)
        outcome, cause = outcome_of(scan_text(log, catalog))
        outcomes.update([(listed.path, outcome), ("all", outcome)])
        causes.update([cause] if cause else [])
        file, line, function, kind, message = listed.error
        if given.show == "list":
            print(listed.path, outcome, cause, f"{file}:{line}", function, kind, " ".join(message.split()), sep="\t")
        elif given.show == "logs":
            print(f"# {outcome} {cause}\n{log}")
    print(f"{len(errors)} errors in the source\n{'':14}", *(f"{name:>8}" for name in (*_OUTCOMES, "named")))
    for path in (*program.paths, "all"):
        counts = [outcomes[path, outcome] for outcome in _OUTCOMES]
        print(f"{path:14}", *(f"{count:8}" for count in counts), f"{sum(counts[:2]) / max(1, sum(counts)):8.0%}")
    print(*(f"{count:6} {cause}" for cause, count in causes.most_common()), sep="\n")


if __name__ == "__main__":
    main()
