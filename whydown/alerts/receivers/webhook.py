"""A JSON webhook, signed as the Standard Webhooks specification says."""

import base64
import hmac
import time
from collections.abc import Sequence

import msgspec

from whydown.alerts.alert import Alert
from whydown.alerts.receivers.endpoint import Endpoint

_ENCODED = "whsec_"
_SHORTEST_KEY = 16


class Webhook:
    # A program may take every request for a page.
    hears_of_ends = False

    def __init__(self, url: str, secret: str, token: str = "") -> None:
        self._endpoint = Endpoint(url, token)
        self._key = _key_of(secret)

    def send(self, delivery_id: str, alerts: Sequence[Alert]) -> None:
        (alert,) = alerts
        body = msgspec.json.encode({"type": f"{alert.kind}.{alert.event}", "delivery_id": delivery_id, "alert": alert})
        timestamp = str(int(time.time()))
        digest = hmac.digest(self._key, f"{delivery_id}.{timestamp}.".encode() + body, "sha256")
        signature = f"v1,{base64.b64encode(digest).decode()}"
        self._endpoint.post(
            body, {"Webhook-Id": delivery_id, "Webhook-Timestamp": timestamp, "Webhook-Signature": signature}
        )


def _key_of(secret: str) -> bytes:
    key = secret.encode()
    if secret.startswith(_ENCODED):
        try:
            key = base64.b64decode(secret.removeprefix(_ENCODED), validate=True)
        except ValueError:
            raise ValueError(f"a secret that starts with {_ENCODED} must go on in base64") from None
    if len(key) < _SHORTEST_KEY:
        raise ValueError(f"the secret must be at least {_SHORTEST_KEY} bytes long")
    return key
