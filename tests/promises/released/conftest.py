from tests.whydown.alerts.conftest import inbox, new_inbox, no_proxy

__all__ = ["inbox", "new_inbox", "no_proxy"]
