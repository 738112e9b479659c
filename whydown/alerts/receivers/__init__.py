"""The kinds of receiver. A constructor raises ValueError for a bad setting, in words that do not repeat it."""

from collections.abc import Sequence
from typing import Protocol

from whydown.alerts.alert import Alert


class DeliveryError(Exception):
    """Says why, without the receiver's address or its answer: either may hold a secret."""


class Receiver(Protocol):
    hears_of_ends: bool
    """Whether it is told when an alert ends, unless `send_ended` says otherwise."""

    def send(self, delivery_id: str, alerts: Sequence[Alert]) -> None:
        """Only Alertmanager is given several alerts at once. Raises DeliveryError."""
