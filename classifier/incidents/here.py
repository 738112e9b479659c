"""Works out where a log is from, so that a remedy's commands and link fit it."""

import re
from collections.abc import Mapping

from classifier.catalog import Cause
from classifier.catalog.fitting import RuntimeHelp, fitting
from classifier.catalog.loading import is_built_in
from classifier.catalog.templates import render
from classifier.incidents.incident import Incident
from classifier.records import Lead
from ingest.chunk import NODE_PREFIX


class Here:
    """What templates see as `here`. Each rendering takes a new one."""

    def __init__(self, platform: str, place: Mapping[str, str], *, crashed: bool = False) -> None:
        """Takes the place's names, already inert."""
        known = fitting().platforms[platform]
        self.platform, self.crashed, self.unit = platform, crashed, known.unit
        self.kubernetes, self.docker = platform == "kubernetes", platform == "docker"
        self.runtime = fitting().runtimes.get(place["runtime"]) or RuntimeHelp()
        self.note = ""
        """What must be said of the commands that were handed out."""
        self._commands, self._place = known.crashed if crashed else known.running, place

    @property
    def exec(self) -> str:
        """What to put before a command, to run it with the server's files and environment."""
        self.note = self._filled(self._commands.note)
        return f"{self._filled(self._commands.exec)} ".lstrip()

    @property
    def logs(self) -> str:
        return self._filled(self._commands.logs)

    def env(self, **variables: str) -> str:
        """Gives a code block that sets the variables for the server."""
        if self.kubernetes:
            items = [f'  - {{name: {name}, value: "{value}"}}' for name, value in variables.items()]
            return "\n".join(["```yaml", "env:", *items, "```"])
        pairs = [f"{name}={value}" for name, value in variables.items()]
        line = f"docker run -e {' -e '.join(pairs)} ..." if self.docker else f"export {' '.join(pairs)}"
        return f"```sh\n{line}\n```"

    def _filled(self, template: str) -> str:
        return render(template, self._place) or ""


def platform_of(incident: Incident, lead: Lead) -> str:
    is_node = incident.workload.startswith(NODE_PREFIX)
    if incident.namespace or incident.pods or lead.run.pod or is_node or lead.sample.from_kubernetes:
        return "kubernetes"
    text, platforms = "\n".join([lead.sample.text, *lead.symptoms]), fitting().platforms
    for name, platform in platforms.items():
        if platform.signs and re.search(platform.signs, text, re.IGNORECASE | re.MULTILINE):
            return name
    if lead.run.container:
        return "docker"
    return next((name for name, each in platforms.items() if incident.cause.id.startswith((*each.causes,))), "other")


def has_crashed(incident: Incident) -> bool:
    return incident.condition != "recovered" and (incident.crashes > 0 or incident.pattern == "crash_loop")


def docs_for(cause: Cause, incident: Incident, here: Here) -> str | None:
    """Gives no link into the documentation of a runtime or a platform that the log is not from."""
    runtime = incident.runtime or ""
    if link := cause.docs_by.get(runtime) or cause.docs_by.get(here.platform):
        return link
    if not is_built_in(cause.id):
        return cause.docs or None
    if any(
        cause.docs.startswith((*each.docs_at,)) for name, each in fitting().platforms.items() if name != here.platform
    ):
        return None
    owner = next(
        (name for name, each in fitting().runtimes.items() if cause.docs.startswith((*each.docs_at,))), runtime
    )
    # An excerpt may be too short to show its runtime by anything but a name in its lines.
    paths = [frame.file for exception in incident.exceptions for frame in exception.frames]
    is_mentioned = not runtime and any(owner in text.lower() for text in [*paths, *(e.text for e in incident.evidence)])
    return (cause.docs if owner == runtime or is_mentioned else here.runtime.docs) or None
