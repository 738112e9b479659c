"""Looks into Kubernetes objects, which may hold anything where a field is expected."""

from collections.abc import Mapping
from typing import Any

from ingest.limits import MAX_ITEMS

Object = Mapping[str, Any]


def value_at(value: object, *path: str) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def objects_at(value: object, *path: str) -> list[Object]:
    items = value_at(value, *path)
    return [item for item in items[:MAX_ITEMS] if isinstance(item, dict)] if isinstance(items, list) else []
