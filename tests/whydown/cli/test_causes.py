import json

import pytest
from typer.testing import CliRunner

from tests.whydown.cli.support import OWN_CAUSE
from whydown.cli import app


@pytest.fixture
def own(tmp_path):
    (tmp_path / "shop.upside-down.yaml").write_text(OWN_CAUSE)
    return ["--causes", str(tmp_path)]


def causes(*arguments):
    return CliRunner().invoke(app, ["causes", *arguments]).stdout


def test_the_options_may_come_before_the_subcommand(own):
    assert "Turn it over." in causes(*own, "show", "shop.upside-down")
    assert "shop.upside-down" in [cause["id"] for cause in json.loads(causes(*own, "--json", "list"))["causes"]]
    assert "1 cause checked" in causes(*own, "test")
