"""The page of mute rules."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response

from classifier.incidents import wording
from classifier.incidents.incident import UNKNOWN
from ingest.errors import BadInput
from store.access.tokens import Caller
from store.incidents import mute_rules, search
from store.incidents.mute_rules import NewMuteRule
from store.incidents.undo import undoable
from store.reports import overview
from web.dashboard.links import Fields, Span, end_of
from web.dashboard.notices import go_back
from web.dashboard.rendering import render
from web.parameters import Name, Text
from web.problems import problem_of
from web.security.guards import Reader, Triager
from web.services import App

router = APIRouter()
_MOST_PREVIEWED = 20


class RuleForm(Fields):
    cluster: Name | None = None
    namespace: Name | None = None
    workload: Name | None = None
    cause: Name | None = None
    span: Span | None = None
    note: Text = ""

    def rule(self) -> NewMuteRule:
        return NewMuteRule(**self.model_dump(exclude={"span"}), until=end_of(self.span))


@router.get("/mute-rules")
def rules_page(request: Request, app: App, caller: Reader, form: Annotated[RuleForm, Query()]) -> Response:
    """The query fills the form in and shows what it would match, so that an incident can propose a rule."""
    return _page(request, app, caller, form)


@router.post("/mute-rules")
def add_rule(request: Request, app: App, caller: Triager, form: Annotated[RuleForm, Form()]) -> Response:
    try:
        with app.transaction() as connection:
            matched = mute_rules.matches_of(connection, caller.scope, form.rule())
            with undoable(connection, caller, matched) as step:
                rule = mute_rules.create_rule(connection, caller, form.rule(), app.classifier.catalog.causes)
    except (BadInput, PermissionError) as error:
        problem = problem_of(error)
        return _page(request, app, caller, form, problem.detail, problem.status)
    effect = f"It matches {wording.plural(rule.matches, 'incident')}" if rule.matches else "It matches no incident now"
    return go_back("/mute-rules", f"Added the rule. {effect}.", step.id)


@router.post("/mute-rules/{id}/delete")
def remove_rule(app: App, caller: Triager, id: str) -> Response:
    with app.transaction() as connection, undoable(connection, caller, mute_rules.held_by(connection, id)) as step:
        mute_rules.delete_rule(connection, caller, id)
    return go_back("/mute-rules", "Deleted the rule.", step.id)


def _page(request: Request, app: App, caller: Caller, form: RuleForm, error: str = "", status: int = 200) -> Response:
    with app.transaction() as connection:
        rules, names = mute_rules.list_rules(connection, caller.scope), overview.known_names(connection, caller.scope)
        matched = mute_rules.matches_of(connection, caller.scope, form.rule())
        shown = search.load_incidents(connection, caller.scope, list(map(int, matched[:_MOST_PREVIEWED])))
    names["cause"] = [UNKNOWN, *sorted(app.classifier.catalog.causes)]
    preview = {"count": len(matched), "incidents": shown} if form.rule().values else None
    values = {"rules": rules, "names": names, "proposed": form, "preview": preview, "error": error}
    return render(request, caller, "mute_rules.html", status, **values)
