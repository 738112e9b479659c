import pytest

from tests.support.sites import run_whydown


@pytest.fixture
def create(database_url):
    """Gives a function that takes flags, and gives the new token's secret."""
    command = ("token", "create", "ci", "--database-url", database_url)
    return lambda *flags: run_whydown(*command, *flags, check=True).stdout.strip()


@pytest.mark.parametrize(("life", "code"), [("1h", 200), ("0d", 401)])
def test_a_token_lasts_only_as_long_as_it_was_given(create, open_site, life, code):
    headers = {"Authorization": f"Bearer {create('--scope', 'read', '--expires', life)}"}
    assert open_site(auth="required").http.get("/api/v1/status", headers=headers).status_code == code


def test_a_space_after_a_comma_is_no_part_of_a_name(create, site):
    create("--scope", "read", "--namespace", "ml, ml-dev", "--namespace", "shop")
    assert [token["namespaces"] for token in site.get("tokens")["tokens"]] == [["ml", "ml-dev", "shop"]]
