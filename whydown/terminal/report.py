"""Prints incidents for a person to read."""

import re
from collections.abc import Sequence
from itertools import dropwhile
from typing import TYPE_CHECKING

from rich.console import Console, RenderableType
from rich.markdown import Markdown
from rich.table import Table
from rich.text import Text

from classifier.incidents import wording
from classifier.incidents.fallout import fallout_note, reference_to
from classifier.incidents.incident import UNKNOWN, Incident
from whydown.terminal.changes import what_changed
from whydown.terminal.text import printable

if TYPE_CHECKING:
    from classifier.starts.account import Account, Findings, PendingPod

SEVERITY_STYLES = {"critical": "bold white on red", "error": "bold black on yellow", "warning": "bold reverse"}
CONDITION_STYLES = {"down": "bold red", "degraded": "bold yellow", "recovered": "bold green"}
_WIDEST = 120
_MOST_TOLD = 10
_MOST_IN_FULL = 10
_MOST_FRAMES = 5
_PLACE_CHARS = 24
_EVIDENCE_CHARS = 600


def new_console() -> Console:
    console = Console(highlight=False, markup=False, emoji=False)
    console.width = min(console.width, _WIDEST) if console.is_terminal else _WIDEST
    return console


def print_report(findings: "Findings") -> None:
    console, incidents, lines = new_console(), findings.incidents, findings.lines
    if not incidents:
        in_doubt = findings.pending_pods or any(each.never_ready or each.requests_failed for each in findings.seen)
        console.print(f"No incidents in {wording.plural(lines, 'line')}.", style="yellow" if in_doubt else "green")
        _print_accounts(console, findings.seen)
        _print_pending(console, findings.pending_pods)
        if lines and not findings.seen and not findings.pending_pods:
            console.print("  No line is known as a server's start, request or stop.", style="dim")
        return
    console.print(f"{wording.plural(len(incidents), 'incident')} in {wording.plural(lines, 'line')}", style="bold")
    if len(incidents) > 1:
        overview = Table.grid(padding=(0, 2))
        for justify in ("right", "left", "left", "right"):
            overview.add_column(justify=justify, no_wrap=True)
        overview.add_column(style="cyan", max_width=_PLACE_CHARS, no_wrap=True)
        for number, incident in enumerate(incidents, 1):
            severity = Text(incident.severity, SEVERITY_STYLES[incident.severity])
            title = f"↳ {incident.title}" if incident.caused_by else incident.title
            texts = (Text(printable(text)) for text in (incident.workload, title))
            condition = Text(incident.condition or "-", CONDITION_STYLES.get(incident.condition or "", "dim"))
            overview.add_row(f"{number}.", condition, severity, f"{incident.count:,}x", *texts)
        _print_indented(console, overview)
    _print_pending(console, findings.pending_pods)
    by_reference = {reference_to(each): each for each in incidents}
    # An outage's fallout must not crowd out the other problems.
    in_full = sorted(enumerate(incidents, 1), key=lambda pair: bool(pair[1].caused_by))[:_MOST_IN_FULL]
    for number, incident in sorted(in_full, key=lambda pair: pair[0]):
        console.print()
        heading = f"{number} of {len(incidents)}" if len(incidents) > 1 else ""
        print_incident(
            console, incident, wording.headline(incident), heading, by_reference.get(incident.caused_by or "")
        )
    if len(incidents) > _MOST_IN_FULL:
        console.print(f"\nOnly {_MOST_IN_FULL} are shown in full. --json gives them all.", style="dim")


def _print_accounts(console: Console, accounts: Sequence["Account"]) -> None:
    for account in accounts[:_MOST_TOLD]:
        name = wording.place(account) + (f" ({account.runtime})" if account.runtime else "")
        _print_indented(console, Text.assemble((printable(name), "cyan"), f": {account.summary}."))
        if account.last_step:
            _print_indented(console, Text(printable(f"Its last step: {account.last_step}")), 4)
    if rest := accounts[_MOST_TOLD:]:
        console.print(f"  And {wording.plural(len(rest), 'more workload')}. --json gives them all.", style="dim")


def _print_pending(console: Console, pods: Sequence["PendingPod"]) -> None:
    if not pods:
        return
    console.print(f"\n{wording.plural(len(pods), 'pod')} not started", style="bold yellow")
    for pod in pods[:_MOST_TOLD]:
        _print_indented(console, Text(printable(f"{pod.pod} is {pod.status}: {pod.meaning}.")))
    if rest := pods[_MOST_TOLD:]:
        console.print(f"  And {len(rest):,} more. --json gives them all.", style="dim")
    console.print("  A list of pods does not say why. The Events do:\n")
    for command in list({pod.status: pod.command for pod in reversed(pods)}.values())[::-1]:
        console.print(printable(f"{command} | whydown scan"), style="green", soft_wrap=True)


def print_incident(
    console: Console, incident: Incident, headline: wording.Headline, heading: str = "", lead: Incident | None = None
) -> None:
    console.rule(heading, style="dim", align="left")
    if str(headline):
        console.print(str(headline), style=CONDITION_STYLES.get(incident.condition or "", "bold"))
    badge = (f" {incident.severity.upper()} ", SEVERITY_STYLES[incident.severity])
    console.print(Text.assemble(badge, " ", (printable(incident.title), "bold")))
    if lead:
        console.print(printable(fallout_note(incident, lead)), style="bold yellow")
    summary = Table.grid(padding=(0, 2))
    summary.add_column(style="dim")
    summary.add_column(overflow="fold")
    for name, value in _summary(incident):
        summary.add_row(name, Text(printable(value)))
    console.print()
    _print_indented(console, summary)

    console.print("\nEvidence", style="bold")
    for index, line in enumerate(incident.evidence):
        if line.line and (not index or line.line != incident.evidence[index - 1].line):
            console.print(printable(f"  {line.source or 'line'}:{line.line}"), style="cyan", soft_wrap=True)
        _print_indented(console, Text(printable(_middle_cut(line.text)), style="red"), 4)
    if incident.cause.id == UNKNOWN and incident.exceptions and (frames := incident.exceptions[0].frames):
        console.print("\nRaised at, innermost last", style="bold")
        for frame in frames[-_MOST_FRAMES:]:
            place = f"{frame.file}:{frame.line or '?'}" + (f" in {frame.function}" if frame.function else "")
            console.print(printable(f"  {place}"), style="dim" if frame.library else "", soft_wrap=True)
    if incident.symptoms:
        console.print("\nAlso logged", style="bold")
        for symptom in incident.symptoms:
            console.print(printable(f"  {symptom}"), style="dim", no_wrap=True, overflow="ellipsis")
    if incident.comparison or incident.severity != "warning":
        console.print("\nWhat changed", style="bold")
        for text, indent in what_changed(incident):
            _print_indented(console, text, indent)
    if incident.meaning:
        console.print("\nWhat it means", style="bold")
        print_markdown(console, incident.meaning)
    console.print("\nFix", style="bold")
    print_markdown(console, incident.remedy)
    if incident.docs:
        console.print(f"\n  {incident.docs}", style="dim", soft_wrap=True)


def print_markdown(console: Console, text: str) -> None:
    """Prints code blocks unwrapped and at the margin, so that they can be copied as they are."""
    parts = re.split(r"^( *)```\w*\n(.*?)^ *```$", printable(text), flags=re.MULTILINE | re.DOTALL)
    for index in range(0, len(parts), 3):
        if prose := parts[index].strip():
            _print_indented(console, Markdown(prose, hyperlinks=False))
        if index + 2 < len(parts):
            code = "\n".join(line.removeprefix(parts[index + 1]) for line in parts[index + 2].splitlines())
            console.print(f"\n{code}" + "\n" * bool(parts[index + 3].strip()), style="green", soft_wrap=True)


def _print_indented(console: Console, content: RenderableType, indent: int = 2) -> None:
    """Rich pads lines to the full width, which wraps badly once a report is pasted into a chat."""
    options = console.options.update_width(max(1, console.width - indent))
    lines = [
        Text.assemble(*((part.text, part.style or "") for part in line))
        for line in console.render_lines(content, options, pad=False)
    ]
    for line in dropwhile(lambda line: not line.plain.strip(), lines):
        line.pad_left(indent)
        line.rstrip()
        console.print(line, soft_wrap=True)


def _summary(incident: Incident) -> list[tuple[str, str]]:
    cause = incident.cause
    verdict = cause.id + wording.caveat(cause)
    if cause.id == UNKNOWN and cause.candidates:
        verdict += "; it resembles " + ", ".join(candidate.id for candidate in cause.candidates)
    pattern = wording.PATTERN_NAMES.get(incident.pattern)
    details = [
        f"model {incident.model}" if incident.model else "",
        f"on {incident.runtime}" if incident.runtime else "",
    ]
    rows = [
        ("Cause", verdict),
        ("Count", wording.frequency(incident) + (f": a {pattern}" if pattern else "")),
        ("Where", ", ".join(filter(None, [wording.place(incident), *details]))),
    ]
    if incident.first_seen and incident.last_seen:
        moments = dict.fromkeys(f"{moment:%Y-%m-%d %H:%M:%S}" for moment in (incident.first_seen, incident.last_seen))
        rows.insert(2, ("When", " to ".join(moments) + " UTC"))
    if incident.pods:
        rows.append(("Pods", ", ".join(incident.pods[:5]) + (", …" if len(incident.pods) > 5 else "")))
    return rows


def _middle_cut(text: str) -> str:
    half = _EVIDENCE_CHARS // 2
    return text if len(text) <= _EVIDENCE_CHARS else f"{text[:half]} … {text[-half:]}"
