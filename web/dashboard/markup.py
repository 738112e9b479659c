"""Markdown in both directions. Only the catalog is read as Markdown; what a log or a person wrote is text."""

import re
from collections.abc import Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from classifier.changes import wording as changes
from classifier.incidents import wording
from classifier.incidents.incident import Incident, Revision
from web.dashboard.formats import headline

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
_SNIPPET = Markup(
    '<div class="snippet{}"><pre tabindex="0"><code>{}</code></pre>'
    '<button type="button" class="copy needs-js" data-copy>Copy</button></div>'
)
_INLINE = Markup('<code>{}</code><button type="button" class="copy inline needs-js" data-copy>Copy</button>')
# Remedies also quote log phrases, which look like a program's name and its arguments.
_PROGRAMS = (
    "apt-file apt-get curl df dmesg docker gdb helm hf keytool kubectl modinfo nvidia-smi oc ollama pip ps py-spy "
    "python sudo systemctl torch-model-archiver ulimit unzip whydown"
)
_COMMAND = re.compile(rf"(?:{'|'.join(_PROGRAMS.split())})(?: \S+){{2,}}")


def snippet(text: str) -> Markup:
    """Commands wrap. What is indented scrolls instead, so that it keeps its shape."""
    text = text.rstrip("\n")
    return _SNIPPET.format(" lines", text) if "\n " in text else _SNIPPET.format("", _whole_words(text))


def inline_snippet(text: str) -> Markup:
    return _INLINE.format(_whole_words(text))


def _whole_words(text: str) -> Markup:
    """A browser would break `--force` after its hyphens, and someone typing it would add a space."""
    word = Markup('<span class="word">{}</span>')
    return Markup().join(word.format(part) if "-" in part else part for part in re.split(r"(\s+)", text))


def _code_span(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    text = tokens[index].content
    return str(
        inline_snippet(text) if _COMMAND.fullmatch(text) else Markup("<code>{}</code>").format(_whole_words(text))
    )


def _code_block(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    return str(snippet(tokens[index].content))


_MARKDOWN.add_render_rule("code_inline", _code_span)
_MARKDOWN.add_render_rule("fence", _code_block)
_MARKDOWN.add_render_rule("code_block", _code_block)


def to_html(markdown: str) -> Markup:
    return Markup(_MARKDOWN.render(markdown))


def as_markdown(incident: Incident, link: str = "") -> str:
    """Gives a report for a ticket or a chat."""
    pattern = wording.PATTERN_NAMES.get(incident.pattern)
    guess = f" (a guess, {incident.cause.confidence:.0%} sure)" if incident.cause.by == "model" else ""
    moments = (f"{moment:%Y-%m-%d %H:%M:%S} UTC" for moment in (incident.first_seen, incident.last_seen) if moment)
    facts = {
        "Condition": str(headline(incident)),
        "Severity": incident.severity + (f", a {pattern}" if pattern else ""),
        "Cause": _span(incident.cause.id) + guess,
        "Workload": _span(wording.place(incident)),
        "Model": _span(incident.model) if incident.model else "",
        "Pods": ", ".join(map(_span, incident.pods[:10])) + (", …" if incident.pods[10:] else ""),
        "Count": wording.frequency(incident),
        "When": " to ".join(dict.fromkeys(moments)),
        "Link": f"<{link}>" if link else "",
    }
    parts = [
        f"## {_span(incident.title)}",
        "\n".join(f"- **{name}:** {value}" for name, value in facts.items() if value),
        incident.meaning,
        "### Evidence",
        _block("\n".join(line.text for line in incident.evidence)),
        incident.symptoms and "### Symptoms\n\n" + _block("\n".join(incident.symptoms)),
        incident.rollout and "### Rollout\n\n" + "\n".join(map(_revision, incident.rollout.revisions)),
        "### Fix",
        incident.remedy,
        *_what_changed(incident),
    ]
    return "\n\n".join(part for part in parts if part) + "\n"


def _what_changed(incident: Incident) -> list[str]:
    if not incident.comparison:
        return []
    lines = [changes.verdict(incident), *(f"  {changes.as_line(each)}" for each in incident.changes or ())]
    for sentence, logged in changes.of_its_log(incident.comparison):
        lines += [sentence, *(f"  {line}" for line in logged)]
    return ["### What changed", _block("\n".join(lines))]


def _revision(revision: Revision) -> str:
    name = _span(revision.name) + ("" if revision.superseded else " (newest)")
    image = f", {_span(revision.image)}" if revision.image else ""
    return f"- {name}{image}: {revision.failing} of {wording.plural(revision.total, 'pod')} failed"


def _fence(text: str, shortest: int) -> str:
    """Gives more backticks than the text has in a row, so that it cannot end its own quotation."""
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def _span(text: str) -> str:
    text = " ".join(text.split())
    fence = _fence(text, 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def _block(text: str) -> str:
    fence = _fence(text, 3)
    return f"{fence}text\n{text}\n{fence}"
