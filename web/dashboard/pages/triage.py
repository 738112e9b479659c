"""The forms that change incidents, and the page of mute rules."""

from datetime import UTC, datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response
from pydantic import Field

from classifier.incidents import wording
from classifier.incidents.incident import UNKNOWN
from ingest.errors import BadInput
from store.incidents import mute_rules
from store.incidents.mute_rules import NewMuteRule
from store.incidents.triage import Conflict, Decision, Triage
from store.reports import overview
from web.dashboard.links import SPANS, Fields, Span
from web.dashboard.notices import go_back
from web.dashboard.rendering import render
from web.parameters import Name, Text
from web.security.guards import Reader, Triager
from web.services import App

router = APIRouter()
Action = Literal["acknowledge", "resolve", "reopen", "mute", "dismiss", "note", "correct", "merge", "unmerge"]
_GROUP = "group-"
_DONE = {
    "acknowledge": "Acknowledged {}.",
    "resolve": "Resolved {}.",
    "reopen": "Reopened {}.",
    "mute": "Muted {}.",
    "dismiss": "Marked {} as not a failure.",
    "note": "Saved the note.",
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
    back: Text = "/"

    def decision(self) -> Decision:
        note = self.note.replace("\r\n", "\n").strip()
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
                return Decision("muted", _end_of(self.mute), muted_until_worse=self.mute == "worse", note=note)
            case "note" if note:
                return Decision(note=note)
        raise BadInput("the note is empty" if self.action == "note" else "say what to do, or for how long to mute")


class RuleForm(Fields):
    cluster: Name | None = None
    namespace: Name | None = None
    workload: Name | None = None
    cause: Name | None = None
    span: Span | None = None
    note: Text = ""


@router.post("/triage")
def triage_incidents(app: App, caller: Triager, form: Annotated[TriageForm, Form()]) -> Response:
    with app.transaction() as connection:
        triage = Triage(connection, caller, app.classifier)
        ids = _incident_ids(triage, form)
        if form.action == "merge":
            triage.merge(ids[0], ids[1:])
        elif form.action == "unmerge":
            triage.unmerge(ids[0], ids[1:])
        else:
            triage.decide(ids, form.decision())
    text = _DONE[form.action].format(wording.plural(len(ids), "incident"))
    return go_back(form.back, text, ids if form.action in ("resolve", "dismiss", "mute") else ())


@router.get("/mute-rules")
def rules_page(request: Request, app: App, caller: Reader) -> Response:
    """The query fills the form in, so that an incident can propose a rule."""
    with app.transaction() as connection:
        rules, names = mute_rules.list_rules(connection, caller.scope), overview.known_names(connection, caller.scope)
    names["cause"] = [UNKNOWN, *sorted(app.classifier.catalog.causes)]
    return render(request, caller, "mute_rules.html", rules=rules, names=names, proposed=request.query_params)


@router.post("/mute-rules")
def add_rule(app: App, caller: Triager, form: Annotated[RuleForm, Form()]) -> Response:
    rule = NewMuteRule(**form.model_dump(exclude={"span"}), until=_end_of(form.span))
    with app.transaction() as connection:
        mute_rules.create_rule(connection, caller, rule, app.classifier.catalog.causes)
    return go_back("/mute-rules", "Added the rule.")


@router.post("/mute-rules/{id}/delete")
def remove_rule(app: App, caller: Triager, id: str) -> Response:
    with app.transaction() as connection:
        mute_rules.delete_rule(connection, caller, id)
    return go_back("/mute-rules", "Deleted the rule.")


def _incident_ids(triage: Triage, form: TriageForm) -> list[str]:
    if not form.ids:
        raise BadInput("select at least one incident")
    ids = []
    for each in form.ids:
        if each.startswith(_GROUP):
            ids += triage.members_for(each.removeprefix(_GROUP), form.decision())
        else:
            ids += each.split(",")
    if not ids:
        raise Conflict(f"that group has no incident left to {form.action}")
    return list(dict.fromkeys(ids))


def _end_of(span: str | None) -> datetime | None:
    return next((datetime.now(UTC) + length for name, (_, length) in SPANS.items() if name == span), None)
