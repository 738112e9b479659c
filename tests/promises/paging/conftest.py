import pytest

from tests.promises.paging.timeline import Timeline, install_clock
from tests.whydown.alerts.conftest import inbox, new_inbox, no_proxy  # noqa: F401 (fixtures)


@pytest.fixture
def timeline(engine, open_site, inbox, tmp_path, monkeypatch):  # noqa: F811
    install_clock(engine)
    return Timeline(open_site(), inbox, tmp_path, monkeypatch)
