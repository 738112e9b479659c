"""Prints what a cause would match."""

from classifier.incidents.wording import plural
from classifier.teaching.preview import Preview
from whydown.terminal.text import printable

_MOST_SHOWN = 20


def print_preview(preview: Preview) -> None:
    lines = [f"It would replace the cause {preview.id}."] if preview.replaces else []
    for heading, matches in preview.by_effect():
        lines += ["", f"{heading}:"]
        for match in matches[:_MOST_SHOWN]:
            place = "/".join(filter(None, (match.namespace, match.workload)))
            cause = "" if match.effect in ("names", "keeps", "releases") else f"  (now {match.cause})"
            lines.append(f"  {match.id:>5}  {place}  {match.count}x  {match.title}{cause}")
        if matches[_MOST_SHOWN:]:
            lines.append(f"  and {len(matches) - _MOST_SHOWN} more")
    lines += ["", f"It matches {len(preview.matches)} of the latest {plural(preview.tried, 'incident')}."]
    if preview.takes_examples_of:
        lines.append(f"It may be too wide: it would name examples of {', '.join(preview.takes_examples_of)}.")
    lines += [f"Problem in {problem}" for problem in preview.problems]
    print("\n".join(map(printable, lines)).strip("\n"))
