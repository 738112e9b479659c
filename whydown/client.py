"""Talks to a whydown server, for the commands that do."""

import gzip
import logging
import math
import random
import ssl
import threading
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import httpx

log = logging.getLogger(__name__)
_LONGEST_PAUSE = 15.0


class ServerError(Exception):
    """The message says what the server answered, or why it could not be reached."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status

    @property
    def may_pass(self) -> bool:
        return self.status in (0, 408, 429) or self.status >= 500


class Client:
    def __init__(self, url: str, token: str | None = None, ca_file: Path | None = None) -> None:
        """Raises ServerError for an address or a certificate file that cannot be used."""
        if not url.startswith(("http://", "https://")):
            raise ServerError(f"the server's address {url!r} must start with http:// or https://", 400)
        try:
            self._http = httpx.Client(
                base_url=url,
                headers={"Authorization": f"Bearer {token.strip()}"} if token else {},
                verify=ssl.create_default_context(cafile=ca_file) if ca_file else True,
                timeout=httpx.Timeout(60, connect=5),
                follow_redirects=True,
            )
        except (OSError, ValueError, httpx.InvalidURL) as error:
            raise ServerError(f"the server's address, token or CA file cannot be used: {error}", 400) from None
        self.url = str(self._http.base_url.copy_with(userinfo=b"")).rstrip("/")

    def get(self, path: str, parameters: Mapping[str, Any] | None = None) -> Any:
        return self._request("GET", path, parameters)

    def get_patiently(
        self, path: str, parameters: Mapping[str, Any], tell: Callable[[str], None], deadline: float = math.inf
    ) -> Any:
        """Outlasts a restart of the server, up to a `time.monotonic()`. It tells of the first failure."""
        told = False
        while True:
            try:
                return self.get(path, parameters)
            except ServerError as error:
                if not error.may_pass or time.monotonic() >= deadline:
                    raise
                if not told:
                    tell(f"{error}; trying again")
                told = True
                time.sleep(1)

    def post(self, path: str, body: bytes, parameters: Mapping[str, Any] | None = None) -> Any:
        return self._request("POST", path, parameters, gzip.compress(body, 1))

    def patch(self, path: str, fields: Mapping[str, Any]) -> Any:
        return self._request("PATCH", path, None, json=fields)

    def deliver(
        self,
        path: str,
        body: bytes,
        parameters: Mapping[str, Any],
        stop: threading.Event,
        attempts: int | None = None,
    ) -> Any:
        """Retries until acknowledged. Raises a permanent error at once, and any other on `stop` or after `attempts`."""
        failed = 0
        while True:
            try:
                return self.post(path, body, parameters)
            except ServerError as error:
                failed += 1
                if not error.may_pass or failed == attempts:
                    raise
                log.warning("%s; trying again", error)
                if stop.wait(min(_LONGEST_PAUSE, 0.25 * 2 ** min(failed, 10)) * random.uniform(0.5, 1)):
                    raise

    def _request(
        self, method: str, path: str, parameters: Mapping[str, Any] | None, body: bytes | None = None, json: Any = None
    ) -> Any:
        given = {name: value for name, value in (parameters or {}).items() if value not in (None, "", [])}
        try:
            reply = self._http.request(
                method,
                path,
                params=given,
                content=body,
                json=json,
                headers={"Content-Encoding": "gzip"} if body else {},
            )
        except httpx.HTTPError as error:
            raise ServerError(f"{self.url} cannot be reached: {error}") from None
        try:
            document = reply.json()
        except ValueError:
            document = None
        if reply.is_success and document is not None:
            return document
        detail = document.get("detail") if isinstance(document, dict) else "that is no whydown server's reply"
        raise ServerError(f"{self.url} answered {reply.status_code}: {detail}", reply.status_code)
