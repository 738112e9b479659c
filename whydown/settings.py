"""The server's settings. Each is a `WHYDOWN_*` variable, and docs/settings.md describes them."""

import ipaddress
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ByteSize, Field, IPvAnyNetwork, ValidationError, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from store.access.tokens import Permission
from whydown.environment import parse_span


class SettingsError(Exception):
    """Names the variable, and says what is wrong with it."""


def _span_or_off(value: Any) -> Any:
    return None if isinstance(value, str) and value.strip().lower() == "off" else parse_span(value)


def _words(value: Any) -> Any:
    return value.replace(",", " ").split() if isinstance(value, str) else value


Span = Annotated[timedelta, BeforeValidator(parse_span)]
Port = Annotated[int, Field(ge=0, le=65535)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="WHYDOWN_", env_ignore_empty=True)

    database_url: str = ""
    data_dir: Path | None = None
    postgres_bin: Path | None = None
    causes_dir: Path | None = None

    host: str = "127.0.0.1"
    port: Port = 8400
    public_url: str = Field(default="", pattern=r"^(https?://[^/\s?#]+(/[A-Za-z0-9_~-][A-Za-z0-9._~-]*)*/?)?$")
    tls_cert: Path | None = None
    tls_key: Path | None = None
    forward_port: Port | None = None
    forward_shared_key: str = ""
    forward_cluster: str = "default"
    worker: bool = True

    auth: Literal["auto", "required", "off"] = "auto"
    tokens: str = ""
    tokens_file: Path | None = None
    allowed_hosts: Annotated[list[str], NoDecode, BeforeValidator(_words)] = []
    proxy_header: str = ""
    proxy_addresses: Annotated[list[IPvAnyNetwork], NoDecode, BeforeValidator(_words)] = []
    proxy_scopes: Annotated[list[Permission], NoDecode, BeforeValidator(_words)] = ["read", "triage"]

    include: str = ""
    exclude: str = ""
    workloads: str = ""
    daily_quota: ByteSize | None = None
    keep_logs: Span = timedelta(days=14)
    keep_incidents: Span = timedelta(days=90)
    max_storage: ByteSize | None = None

    resolve_after: Span = timedelta(hours=24)
    recovered_after: Annotated[timedelta | None, BeforeValidator(_span_or_off)] = timedelta(minutes=10)
    silent_after: Span = timedelta(minutes=15)
    alerts_file: Path | None = None
    alert_urls: Annotated[list[str], NoDecode, BeforeValidator(lambda v: v.split() if isinstance(v, str) else v)] = []

    log_format: Literal["auto", "json", "text"] = "auto"
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    @model_validator(mode="after")
    def _agree(self) -> "Settings":
        if bool(self.tls_cert) != bool(self.tls_key):
            raise ValueError("TLS needs both --tls-cert and --tls-key")
        if bool(self.proxy_header) != bool(self.proxy_addresses):
            raise ValueError("WHYDOWN_PROXY_HEADER and WHYDOWN_PROXY_ADDRESSES need each other")
        if self.keep_incidents < self.keep_logs:
            raise ValueError("WHYDOWN_KEEP_INCIDENTS cannot be shorter than WHYDOWN_KEEP_LOGS")
        return self

    @property
    def on_loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    @property
    def needs_tokens(self) -> bool:
        if self.auth != "auto":
            return self.auth == "required"
        return not self.on_loopback or bool(self.tokens or self.tokens_file or self.proxy_header)

    @property
    def address(self) -> str:
        """Where people reach the dashboard."""
        host = {"0.0.0.0": "127.0.0.1", "all": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        own = f"http{'s' if self.tls_cert else ''}://{f'[{host}]' if ':' in host else host}:{self.port}"
        return self.public_url.rstrip("/") or own


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        problems = [
            (f"WHYDOWN_{str(each['loc'][0]).upper()}: " if each["loc"] else "")
            + each["msg"].removeprefix("Value error, ")
            for each in error.errors()
        ]
        raise SettingsError("; ".join(problems)) from None
