"""Reads JSON and logfmt records."""

import json
import re
from typing import Any

import msgspec

from classifier.lines.line import ERROR, INFO, WARNING, Line, level_named
from classifier.lines.wrappers import access

_MESSAGE_KEYS = ("log", "message", "msg", "textPayload", "event", "text", "body", "MESSAGE", "@message")
_LEVEL_KEYS = ("level", "levelname", "severity", "log.level", "lvl", "loglevel", "log_level", "severity_text")
_ERROR_KEYS = ("error", "err", "error.message", "exception.message", "reason", "detail", "string")
_STACK_KEYS = (
    *("exc_info", "exc_text", "exception", "traceback", "stack_trace", "stacktrace", "stack"),
    *("exception.stacktrace", "error.stack_trace"),
)
_NESTING_KEYS = ("fields", "jsonPayload", "record", "httpRequest", "req", "res")
_STATUS_KEYS = ("status", "status_code", "statusCode", "response_code")
_METHOD_KEYS = ("method", "request_method", "http_method", "requestMethod")
_PATH_KEYS = ("path", "uri", "request_uri", "route", "url", "requestUrl")
KEYS_OF_A_FAILURE = frozenset((*_MESSAGE_KEYS, *_LEVEL_KEYS, *_ERROR_KEYS, *_STACK_KEYS, "code", "type"))
LONGEST_FIELD = 8000
_EXCEPTION_NAME = re.compile(r"[A-Z]\w{1,80}(?:Error|Exception)|invalid_request_error")
_NO_ERROR = ("none", "null", "nil", "false", "0")
_GRPC_FAILURES = range(2, 17)
_LOGFMT_START = re.compile(r"(?:[\w.]+=(?:\"[^\"]*\"|\S*) ){0,3}(?:level|lvl)=\"?\w+\"? ")
_LOGFMT_PAIR = re.compile(r"(?<![\w.])([\w.]++)=(?:\"((?:[^\"\\]|\\.)*+)\"?|(\S*))")
_LEVEL_IN_BROKEN_JSON = re.compile(r'"(?:level|levelname|severity)": ?"(\w+)"')


def may_be_record(text: str) -> bool:
    return text.startswith("{") or ("l=" in text[:200] and bool(_LOGFMT_START.match(text)))


def unwrap_record(line: Line) -> bool:
    """Takes a line that may be a record. Replaces its text with its message, and says whether it was one."""
    text = line.text
    if text.startswith("{"):
        try:
            record = msgspec.json.decode(text)
        except (ValueError, RecursionError):
            if found := _LEVEL_IN_BROKEN_JSON.search(text):
                line.level, line.begins = level_named(found[1]), True
            return False
    else:
        record = {key: quoted or bare for key, quoted, bare in _LOGFMT_PAIR.findall(text)}
    return read_record(record, line)


def is_failure(record: dict[str, Any]) -> bool:
    return _level_of(record) == ERROR


def read_record(record: dict[str, Any], line: Line) -> bool:
    """Gives the line the record's level and message, and says whether it has one."""
    for key in _NESTING_KEYS:
        if isinstance(record.get(key), dict):
            record = record | record[key]
    if level := _level_of(record):
        line.level, line.begins = level, True
    message = next((record[key] for key in _MESSAGE_KEYS if isinstance(record.get(key), str)), None)
    if message and _EXCEPTION_NAME.fullmatch(str(record.get("type"))):
        message = f"{record['type']}: {message}"
    errors = [_as_text(record[key]) for key in _ERROR_KEYS if record.get(key)]
    stacks = [_as_text(record[key]) for key in _STACK_KEYS if record.get(key)]
    if not errors and not stacks and line.level != ERROR:
        message = _failed_request(record) or message
    if message is None and not stacks and not (errors and level):
        return False
    if isinstance(record.get("stream"), str):
        line.thread += record["stream"]
    line.voice += _as_text(record.get("caller") or record.get("logger") or record.get("name") or "")
    line.text = "\n".join([": ".join(filter(None, [(message or "").rstrip("\r\n"), *errors])), *stacks])
    line.text = line.text.replace("\0", "\ufffd")  # JSON can spell a NUL, which Postgres cannot hold.
    return True


def _failed_request(record: dict[str, Any]) -> str | None:
    status, method, path = (
        next((str(record[key]) for key in keys if key in record), "")
        for keys in (_STATUS_KEYS, _METHOD_KEYS, _PATH_KEYS)
    )
    return access.in_words(method, path, status) if method and path and len(status) == 3 and status[0] == "5" else None


def _level_of(record: dict[str, Any]) -> int:
    named = next((record[key] for key in _LEVEL_KEYS if key in record), None)
    return ERROR if named is None and _is_error_answer(record) else _level(named)


def _is_error_answer(record: dict[str, Any]) -> bool:
    """A client prints the body of a failed call as it came: an `error`, or a message with HTTP's or gRPC's code."""
    code = record.get("code")
    has_failed = isinstance(code, int) and (code in _GRPC_FAILURES or 400 <= code < 600)
    error = record.get("error")
    has_error = bool(error) and isinstance(error, str | dict) and str(error).lower() not in _NO_ERROR
    return has_error or (has_failed and "message" in record)


def _level(value: object) -> int:
    if isinstance(value, dict):
        value = value.get("name")
    if isinstance(value, int):  # As pino and bunyan number them.
        return ERROR if value >= 50 else WARNING if value >= 40 else INFO
    return level_named(value) if isinstance(value, str) and value.lower() != "default" else 0


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "\n".join(item.rstrip("\n") for item in value)
    try:
        return json.dumps(value, ensure_ascii=False)
    except RecursionError:
        return ""
