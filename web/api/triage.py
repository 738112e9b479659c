"""The routes that change incidents."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel, ConfigDict, Field

from store.cursors import number_of
from store.incidents import mute_rules, notes, search
from store.incidents.mute_rules import MuteRule, NewMuteRule
from store.incidents.search import IncidentPage
from store.incidents.stored import StoredIncident
from store.incidents.triage import Decision, Triage
from web.parameters import Moment, Name, Text
from web.responses import json_response
from web.security.guards import Reader, Triager
from web.services import App

router = APIRouter(prefix="/api/v1", tags=["triage"])
Ids = Annotated[list[Name], Field(min_length=1, max_length=1000)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class IncidentPatch(_Strict):
    """What is left out stays as it is."""

    status: Literal["open", "acknowledged", "muted", "resolved"] | None = None
    muted_until: Moment | None = None
    muted_until_worse: bool = False
    dismissed: bool | None = Field(None, description="`true` marks it as not a failure: resolved, never to reopen.")
    cause: Name | None = Field(None, description="Corrects the cause. An empty text takes the correction back.")
    carry: bool = Field(True, description="`false` keeps `cause` from other workloads with the same fingerprint.")
    note: Text | None = None

    def decision(self) -> Decision:
        mute = (self.muted_until, self.muted_until_worse)
        return Decision(self.status, *mute, self.dismissed, self.cause, self.note, self.carry)


class BulkPatch(IncidentPatch):
    ids: Ids


class Merge(_Strict):
    ids: Ids


class Unmerge(_Strict):
    ids: list[Name] = Field([], max_length=1000, description="Without it, all that were merged.")


class Note(_Strict):
    note: Text


class RuleRequest(_Strict):
    cluster: Name | None = None
    namespace: Name | None = None
    workload: Name | None = None
    cause: Name | None = None
    until: Moment | None = None
    note: Text = ""


@dataclass
class MuteRules:
    rules: list[MuteRule]


@router.patch("/incidents/{id}", response_model=StoredIncident)
def change_incident(app: App, caller: Triager, id: str, patch: IncidentPatch) -> Response:
    """Acknowledges, resolves, mutes, notes, corrects or dismisses. An absorbed id stands for its successor."""
    with app.transaction() as connection:
        current = search.get_incident(connection, caller.scope, id).id
        Triage(connection, caller, app.classifier).decide([current], patch.decision())
        return json_response(search.get_incident(connection, caller.scope, current))


@router.patch("/incidents", response_model=IncidentPage)
def change_incidents(app: App, caller: Triager, patch: BulkPatch) -> Response:
    """Changes several incidents in one transaction. Acknowledging or muting leaves the resolved ones alone."""
    with app.transaction() as connection:
        Triage(connection, caller, app.classifier).sweep(patch.ids, patch.decision())
        changed = search.load_incidents(connection, caller.scope, list(dict.fromkeys(map(number_of, patch.ids))))
    return json_response(IncidentPage(changed, None))


@router.patch("/groups/{id}", response_model=IncidentPage)
def change_group(app: App, caller: Triager, id: str, patch: IncidentPatch) -> Response:
    """Changes the incidents of a group. Acknowledging or muting it leaves the resolved ones alone."""
    with app.transaction() as connection:
        members = search.members_of_group(connection, caller.scope, id)
        Triage(connection, caller, app.classifier).sweep(list(map(str, members)), patch.decision())
        return json_response(IncidentPage(search.load_incidents(connection, caller.scope, members), None))


@router.post("/incidents/{id}/merge", response_model=StoredIncident)
def merge_incidents(app: App, caller: Triager, id: str, merge: Merge) -> Response:
    """Merges other incidents of the same workload into this one, with their future failures."""
    with app.transaction() as connection:
        Triage(connection, caller, app.classifier).merge(id, merge.ids)
        return json_response(search.get_incident(connection, caller.scope, id))


@router.post("/incidents/{id}/unmerge", response_model=StoredIncident)
def unmerge_incidents(app: App, caller: Triager, id: str, unmerge: Unmerge | None = None) -> Response:
    """Gives merged incidents their own ids and failures back."""
    with app.transaction() as connection:
        Triage(connection, caller, app.classifier).unmerge(id, unmerge.ids if unmerge else ())
        return json_response(search.get_incident(connection, caller.scope, id))


@router.put("/incidents/{id}/notes/{note_id}", status_code=204)
def edit_note(app: App, caller: Triager, id: str, note_id: str, new: Note) -> None:
    """Replaces a note's text. Its id is that of its entry in the history."""
    with app.transaction() as connection:
        notes.edit_note(connection, caller, id, note_id, new.note)


@router.delete("/incidents/{id}/notes/{note_id}", status_code=204)
def delete_note(app: App, caller: Triager, id: str, note_id: str) -> None:
    """Deletes a note."""
    with app.transaction() as connection:
        notes.delete_note(connection, caller, id, note_id)


@router.get("/mute-rules", response_model=MuteRules)
def list_mute_rules(app: App, caller: Reader) -> Response:
    """Lists the rules that are in force."""
    with app.transaction() as connection:
        return json_response(MuteRules(mute_rules.list_rules(connection, caller.scope)))


@router.post("/mute-rules", response_model=MuteRule, status_code=201)
def create_mute_rule(app: App, caller: Triager, rule: RuleRequest) -> Response:
    """Mutes every incident, present and future, that has all the given values."""
    with app.transaction() as connection:
        new = NewMuteRule(**rule.model_dump())
        return json_response(mute_rules.create_rule(connection, caller, new, app.classifier.catalog.causes), 201)


@router.delete("/mute-rules/{id}", status_code=204)
def delete_mute_rule(app: App, caller: Triager, id: str) -> None:
    """Deletes a rule, and gives the incidents that only it held their earlier status."""
    with app.transaction() as connection:
        mute_rules.delete_rule(connection, caller, id)
