"""The forms that change incidents."""

from typing import Annotated, Literal

import sqlalchemy as sa
from fastapi import APIRouter, Form, Response
from pydantic import Field

from classifier.classifier import Classifier
from classifier.incidents import wording
from ingest.errors import BadInput
from store.access.scope import Scope
from store.access.tokens import Caller
from store.incidents import notes, search
from store.incidents.triage import Decision, Triage
from store.incidents.undo import undo, undoable
from web.dashboard.links import Fields, Span, end_of
from web.dashboard.notices import go_back
from web.parameters import Name, Text
from web.security.guards import Triager
from web.services import App

router = APIRouter()
Action = Literal[
    "acknowledge",
    "resolve",
    "reopen",
    "mute",
    "dismiss",
    "note",
    "correct",
    "merge",
    "unmerge",
    "edit-note",
    "delete-note",
    "undo",
]
_GROUP = "group-"
_DONE = {
    "acknowledge": "Acknowledged {}.",
    "resolve": "Resolved {}.",
    "reopen": "Reopened {}.",
    "mute": "Muted {}.",
    "dismiss": "Marked {} as not a failure.",
    "note": "Saved the note.",
    "edit-note": "Saved the note.",
    "delete-note": "Deleted the note.",
    "correct": "Corrected the cause.",
    "merge": "Merged {}.",
    "unmerge": "Unmerged the incident.",
}


class TriageForm(Fields):
    action: Action = "mute"
    """Defaults to mute, as a button sends one field, and a mute button's is `mute`."""
    mute: Span | Literal["worse", "forever"] | None = None
    ids: list[Text] = Field([], max_length=1000)
    """Each is an id, several with commas, or `group-ID`. The first is the one to merge into, or to unmerge from."""
    cause: Name = ""
    only_here: bool = False
    note: Text = ""
    note_id: Name = ""
    step: Name = ""
    """The one to undo."""
    back: Text = "/"

    @property
    def note_text(self) -> str:
        return self.note.replace("\r\n", "\n").strip()

    def decision(self) -> Decision:
        note = self.note_text
        match self.action:
            case "acknowledge":
                return Decision("acknowledged", note=note)
            case "resolve":
                return Decision("resolved", note=note)
            case "reopen":
                return Decision("open", note=note)
            case "dismiss":
                return Decision(dismissed=True, note=note)
            case "correct":
                return Decision(cause=self.cause, note=note, carry=not self.only_here)
            case "mute" if self.mute:
                return Decision("muted", end_of(self.mute), muted_until_worse=self.mute == "worse", note=note)
            case "note" if note:
                return Decision(note=note)
        raise BadInput("the note is empty" if self.action == "note" else "say what to do, or for how long to mute")


@router.post("/triage")
def triage_incidents(app: App, caller: Triager, form: Annotated[TriageForm, Form()]) -> Response:
    with app.transaction() as connection:
        if form.action == "undo":
            left = undo(connection, caller, app.classifier, form.step)
            exception = f", except for {wording.plural(left, 'incident')} that changed since" if left else ""
            return go_back(form.back, f"Undone{exception}.")
        ids = _incident_ids(connection, caller.scope, form)
        with undoable(connection, caller, ids) as step:
            text = _act(connection, caller, app.classifier, form, ids)
    return go_back(form.back, text, step.id)


def _act(connection: sa.Connection, caller: Caller, classifier: Classifier, form: TriageForm, ids: list[str]) -> str:
    """Says what it did."""
    triage, done, remark = Triage(connection, caller, classifier), ids, ""
    match form.action:
        case "merge":
            if hidden := triage.merge(ids[0], ids[1:]):
                remark = f" The first is resolved or muted, so that hides {wording.plural(hidden, 'live incident')}."
        case "unmerge":
            triage.unmerge(ids[0], ids[1:])
        case "edit-note":
            notes.edit_note(connection, caller, ids[0], form.note_id, form.note_text)
        case "delete-note":
            notes.delete_note(connection, caller, ids[0], form.note_id)
        case _:
            done = triage.sweep(ids, form.decision())
            if left := len(ids) - len(done):
                if not done:
                    return "Nothing changed: what is resolved or muted must be reopened first."
                remark = f" Left alone: {left:,} already resolved or muted."
    return _DONE[form.action].format(wording.plural(len(done), "incident")) + remark


def _incident_ids(connection: sa.Connection, scope: Scope, form: TriageForm) -> list[str]:
    if not form.ids:
        raise BadInput("select at least one incident")
    ids: list[str] = []
    for each in form.ids:
        if each.startswith(_GROUP):
            ids += map(str, search.members_of_group(connection, scope, each.removeprefix(_GROUP)))
        else:
            ids += each.split(",")
    return list(dict.fromkeys(ids))
