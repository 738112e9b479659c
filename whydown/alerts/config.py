"""The receivers and routes. docs/alerts.md describes each key."""

from datetime import timedelta
from fnmatch import fnmatchcase
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, SecretStr, model_validator

from classifier.incidents.incident import Incident
from whydown.alerts.alert import Alert
from whydown.environment import parse_span

_Several = BeforeValidator(lambda value: value if isinstance(value, list) else [value])
_Span = Annotated[timedelta, BeforeValidator(lambda value: parse_span(str(value)))]
_Patterns = Annotated[list[str], _Several, Field(min_length=1)]
_Cap = Annotated[int, Field(ge=0)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True)


class ReceiverConfig(_Strict):
    apprise: SecretStr | None = None
    webhook: SecretStr | None = None
    alertmanager: SecretStr | None = None
    secret: SecretStr | None = None
    token: SecretStr | None = None
    send_ended: bool | None = None
    """If it is left out, loading fills in what suits the kind of receiver."""
    cap: _Cap | None = None

    @property
    def scheme(self) -> str:
        return self.apprise.get_secret_value().strip().partition(":")[0].lower() if self.apprise else ""

    @property
    def is_pager(self) -> bool:
        """It keeps each alert open until it is told of its end."""
        return self.scheme in ("pagerduty", "opsgenie")

    @model_validator(mode="after")
    def _agree(self) -> "ReceiverConfig":
        if sum(map(bool, (self.apprise, self.webhook, self.alertmanager))) != 1:
            raise ValueError("needs exactly one of apprise, webhook and alertmanager")
        if bool(self.webhook) != bool(self.secret):
            raise ValueError("a webhook needs a secret to sign with, and no other receiver takes one")
        if self.apprise and self.token:
            raise ValueError("an Apprise URL holds its own token")
        if self.alertmanager and self.model_fields_set & {"send_ended", "cap"}:
            raise ValueError("Alertmanager gets every alert and its end, so send_ended and cap do not apply")
        return self


class Route(_Strict):
    to: Annotated[list[str], _Several]
    cluster: _Patterns = ["*"]
    namespace: _Patterns = ["*"]
    severity: Annotated[list[Literal["critical", "error"]], _Several, Field(min_length=1)] = ["critical", "error"]
    cause: _Patterns = ["*"]
    stop: bool = False

    def matches(self, cluster: str | None, namespace: str | None, severity: str, cause: str | None) -> bool:
        pairs = ((cluster, self.cluster), (namespace, self.namespace), (cause, self.cause))
        return severity in self.severity and all(
            any(fnmatchcase(value or "", pattern) for pattern in patterns) for value, patterns in pairs
        )


class AlertConfig(_Strict):
    receivers: dict[Annotated[str, Field(pattern=r"^[\w.-]{1,64}$")], ReceiverConfig] = {}
    routes: list[Route] = []
    wait: _Span = timedelta(seconds=30)
    max_age: _Span = timedelta(hours=1)
    cap: _Cap = 10
    cap_window: Annotated[_Span, Field(le=timedelta(hours=12))] = timedelta(minutes=10)

    def receivers_of_incident(self, incident: Incident) -> set[str]:
        return self._route(incident.cluster, incident.namespace, incident.severity, incident.cause.id)

    def receivers_of_alert(self, alert: Alert) -> set[str]:
        return self._route(alert.cluster, alert.namespace, alert.severity, alert.cause)

    def _route(self, cluster: str | None, namespace: str | None, severity: str, cause: str | None) -> set[str]:
        names = set() if self.routes else set(self.receivers)
        for route in self.routes:
            if route.matches(cluster, namespace, severity, cause):
                names.update(route.to)
                if route.stop:
                    break
        return names
