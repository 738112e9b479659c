"""A program that was written against a release keeps working. `test_catalog.py` does the same for cause ids."""

from tests.promises.released.interface import SNAPSHOT, interface_of


def test_nothing_that_was_released_is_gone(site, inbox):
    gone = sorted(set(SNAPSHOT.read_text().splitlines()) - interface_of(site, inbox))
    assert not gone, "\n".join(["these were released, and must stay:", *gone])


def test_the_openapi_document_is_served(site):
    """It is the one route that no document lists."""
    assert "/api/v1/incidents" in site.http.get("/openapi.json").json()["paths"]
