from tests.whydown.alerts.conftest import alerting, configure, inbox, new_inbox, no_proxy  # noqa: F401
