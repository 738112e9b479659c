"""How to send logs, which is also what an empty dashboard shows."""

from collections.abc import Sequence
from urllib.parse import urlsplit

from fastapi import APIRouter, Request, Response

from classifier.incidents import wording
from store.access.tokens import Caller
from web.dashboard import samples
from web.dashboard.links import public_address
from web.dashboard.notices import go_back
from web.dashboard.recipes import fluent_bit_configuration, fluent_bit_parsers, other_recipes
from web.dashboard.rendering import render
from web.receiving.requests import cluster_of
from web.security.guards import Reader, Shipper
from web.services import App

router = APIRouter()


@router.get("/setup")
def show_setup(request: Request, caller: Reader) -> Response:
    return setup_page(request, caller)


@router.post("/samples")
async def load_samples(app: App, caller: Shipper) -> Response:
    cluster = cluster_of(None, caller)
    with app.intake.budget.share() as share:
        receipt = await app.intake.accept(lambda now: samples.replay(cluster, now), caller, share)
    if receipt.stored:
        return go_back("/", f"Loaded {wording.plural(receipt.stored, 'sample line')}.")
    return go_back(
        "/", "A rule or a quota dropped the samples." if receipt.dropped else "The samples are already loaded."
    )


def setup_page(request: Request, caller: Caller, *, version: str = "", problems: Sequence[str] = ()) -> Response:
    """With a `version`, this page is shown in place of the empty incident list, until the first lines arrive."""
    address = public_address(request)
    return render(
        request,
        caller,
        "setup.html",
        version=version,
        problems=problems,
        address=address,
        configuration=fluent_bit_configuration(address),
        parsers=fluent_bit_parsers(),
        recipes=other_recipes(address),
        on_loopback=urlsplit(address).hostname in ("localhost", "127.0.0.1", "::1"),
        needs_token=request.app.state.services.access.required,
        may_load=caller.may("ingest") and caller.scope.covers(cluster_of(None, caller), samples.NAMESPACE),
    )
