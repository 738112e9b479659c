"""Builds the receivers and routes from the settings, and checks them."""

import fnmatch
from collections.abc import Callable
from pathlib import Path

from pydantic import SecretStr, ValidationError

from classifier.catalog import CatalogError, load_catalog
from classifier.incidents.incident import UNKNOWN
from whydown.alerts.collectors import REFUSED, SILENT
from whydown.alerts.config import AlertConfig, ReceiverConfig, Route
from whydown.alerts.config_file import ConfigFile
from whydown.alerts.receivers import Receiver
from whydown.alerts.receivers.alertmanager import Alertmanager
from whydown.alerts.receivers.webhook import Webhook
from whydown.settings import Settings, SettingsError

_NO_MAPPING = "must be keys with values"
_PLAINER = {
    "extra_forbidden": "there is no such key",
    "missing": "is missing",
    "model_type": _NO_MAPPING,
    "dict_type": _NO_MAPPING,
    "string_pattern_mismatch": "a name is up to 64 letters, digits, dots and dashes",
}


def load_alerting(settings: Settings) -> tuple[AlertConfig, dict[str, Receiver]]:
    """Raises SettingsError."""
    config, receivers = _from_file(settings.alerts_file, settings) if settings.alerts_file else (AlertConfig(), {})
    for number, url in enumerate(settings.alert_urls, 1):
        name = f"url-{number}"
        if name in receivers:
            raise SettingsError(f"{settings.alerts_file}: the name {name} is taken by WHYDOWN_ALERT_URLS")
        config.receivers[name] = ReceiverConfig(apprise=SecretStr(url))
        try:
            receivers[name] = _receiver_of(config.receivers[name])
        except ValueError as error:
            raise SettingsError(f"WHYDOWN_ALERT_URLS: URL {number}: {error}") from None
        if config.routes:
            config.routes.insert(0, Route(to=[name]))
    for name, receiver in config.receivers.items():
        if receiver.send_ended is None:
            receiver.send_ended = receivers[name].hears_of_ends
    return config, receivers


def _from_file(path: Path, settings: Settings) -> tuple[AlertConfig, dict[str, Receiver]]:
    file = ConfigFile(path)
    try:
        config = AlertConfig.model_validate(file.data)
    except ValidationError as error:
        problems = (
            file.error(each["loc"], _PLAINER.get(each["type"], each["msg"].removeprefix("Value error, ")))
            for each in error.errors()
        )
        raise SettingsError("; ".join(map(str, problems))) from None
    receivers = {}
    for name, receiver in config.receivers.items():
        try:
            receivers[name] = _receiver_of(receiver)
        except ValueError as error:
            raise file.error(("receivers", name), str(error)) from None
    causes = _cause_ids(settings) if any(route.cause != ["*"] for route in config.routes) else []
    for index, route in enumerate(config.routes):
        for position, name in enumerate(route.to):
            if name not in receivers:
                known = ", ".join(receivers) or "none"
                raise file.error(("routes", index, "to", position), f"there is no such receiver; there are: {known}")
        for position, pattern in enumerate(route.cause):
            if causes and not fnmatch.filter(causes, pattern):
                raise file.error(("routes", index, "cause", position), f"no cause matches {pattern!r}")
    return config, receivers


def _cause_ids(settings: Settings) -> list[str]:
    try:
        return [*load_catalog(settings.causes_dir).causes, UNKNOWN, SILENT, REFUSED]
    except CatalogError as error:
        raise SettingsError(f"the causes cannot be loaded:\n{error}") from None


def _receiver_of(config: ReceiverConfig) -> Receiver:
    if config.apprise:
        # Apprise is slow to import, and most commands that get here have no use for it.
        from whydown.alerts.receivers.apprise_target import AppriseTarget
        from whydown.alerts.receivers.pagers import Opsgenie, PagerDuty

        kinds: dict[str, Callable[[str], Receiver]] = {"pagerduty": PagerDuty, "opsgenie": Opsgenie}
        return kinds.get(config.scheme, AppriseTarget)(_reveal(config.apprise))
    if config.webhook:
        return Webhook(_reveal(config.webhook), _reveal(config.secret), _reveal(config.token))
    return Alertmanager(_reveal(config.alertmanager), _reveal(config.token))


def _reveal(secret: SecretStr | None) -> str:
    return secret.get_secret_value() if secret else ""
