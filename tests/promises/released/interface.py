"""Lists what other people's programs and files may rely on, one item a line."""

import ast
import json
import tomllib

import msgspec
import sqlalchemy as sa
import typer.main
import yaml
from fastapi import FastAPI

from classifier.catalog.schema import Cause
from classifier.incidents.incident import Incident
from ingest.collectors.kubernetes import Census
from tests.promises.released.support import HERE
from tests.support.paths import ROOT
from tests.support.records import traceback
from tests.support.sites import run_whydown
from tests.whydown.alerts.support import SECRET
from web import dashboard
from whydown import cli
from whydown.alerts.alert import Alert
from whydown.alerts.config import AlertConfig
from whydown.alerts.receivers.webhook import Webhook
from whydown.settings import Settings

SNAPSHOT = HERE / "interface.txt"
# Kubernetes defines what is inside these.
_PASSED_ON = ("resources", "nodeSelector")


def interface_of(site, inbox):
    return {
        *_routes(site.http.app),
        *_commands(typer.main.get_command(cli.app), "whydown"),
        *_scan_output(),
        *_webhook(inbox),
        *_settings(),
        *_metrics(site),
        *_views(site),
        *_fields("alerts-file ", AlertConfig.model_json_schema()),
        *_fields("cause-file ", msgspec.json.schema(Cause)),
        *_helm_values(yaml.safe_load((ROOT / "deploy/helm/whydown/values.yaml").read_text()), "helm "),
    }


def _fields(path, schema, root=None, inside=()):
    """Gives each field of a JSON schema by its path, with its type and values. Classes may be renamed freely."""
    root = root or schema
    if reference := schema.get("$ref"):
        target = root
        for step in reference.split("/")[1:]:
            target = target[step]
        if reference not in inside:
            yield from _fields(path, target, root, (*inside, reference))
            return
        schema = {"type": target["type"]}
    if "enum" in schema or "const" in schema:
        yield from (f"{path} = {json.dumps(value)}" for value in schema.get("enum") or [schema["const"]])
    elif schema.get("type", "null") != "null":
        yield f"{path.rstrip()}: {schema['type']}"
    elif not schema.keys() & {"type", "anyOf"}:
        yield path
    inner = [(f"{path}.{name}", each) for name, each in schema.get("properties", {}).items()]
    inner += [(path, each) for each in schema.get("anyOf", [])]
    inner += [(f"{path}[]", schema.get("items")), (f"{path}.*", schema.get("additionalProperties"))]
    inner += [(f"{path}.*", each) for each in schema.get("patternProperties", {}).values()]
    for place, each in inner:
        if isinstance(each, dict):
            yield from _fields(place, each, root, inside)


def _routes(app):
    for document in (app.openapi(), _pages()):
        for path, operations in document["paths"].items():
            for method, operation in operations.items():
                yield from _operation(f"route {method.upper()} {path}", operation, document)
    yield from _fields("problem ", {"$ref": "#/components/schemas/Problem"}, app.openapi())
    # It reads its own body, so OpenAPI does not know the fields.
    yield from _fields("route POST /api/v1/ingest/kubernetes/census request ", msgspec.json.schema(Census))


def _pages():
    """Gives an OpenAPI document of the dashboard, which the real one leaves out."""

    class Documented(FastAPI):
        def include_router(self, router, **options):
            super().include_router(router, **options | {"include_in_schema": True})

    dashboard.install(app := Documented())
    return app.openapi()


def _operation(name, operation, document):
    yield name
    for parameter in operation.get("parameters", []):
        if parameter["in"] == "query":
            yield from _fields(f"{name} ?{parameter['name']}", parameter["schema"], document)
    bodies = {code: reply for code, reply in operation["responses"].items() if code.startswith("2")}
    for part, body in (bodies | {"request": operation.get("requestBody", {})}).items():
        if schema := body.get("content", {}).get("application/json", {}).get("schema"):
            yield from _fields(f"{name} {part} ", schema, document)


def _commands(command, name):
    yield f"command {name}"
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for each in command.params:
        flags = [f"argument {arguments.index(each) + 1}"] if each in arguments else each.opts + each.secondary_opts
        for flag in flags:
            yield f"command {name} {flag}"
            yield from (f"command {name} {flag} = {choice}" for choice in getattr(each.type, "choices", ()))
            if each.envvar:
                yield f"command {name} {flag} from {each.envvar}"
    for word, inner in getattr(command, "commands", {}).items():
        yield from _commands(inner, f"{name} {word}")


def _scan_output():
    """Gives the fields that are really printed, and what their class says is inside them."""
    output = json.loads(run_whydown("scan", "--json", "-", input=traceback()).stdout)
    yield from (f"scan .{key}" for key in output)
    schema = msgspec.json.schema(Incident)
    declared = schema["$defs"][Incident.__name__]
    declared["properties"] = {
        key: each for key, each in declared["properties"].items() if key in output["incidents"][0]
    }
    yield from _fields("scan .incidents[]", schema)


def _webhook(inbox):
    alert = {"id": "1", "kind": "test", "severity": "error", "title": "", "summary": "", "url": ""}
    Webhook(inbox.url, SECRET).send("1", [msgspec.convert(alert | {"started_at": "2026-03-14T12:00:00Z"}, Alert)])
    request = inbox.requests[-1]
    yield from (f"webhook .{key}" for key in request.json)
    yield from (f"webhook header {key}" for key in map(str.lower, request.headers) if key.startswith("webhook-"))
    yield from _fields("webhook .alert", msgspec.json.schema(Alert))


def _settings():
    schema = Settings.model_json_schema()
    for name, field in schema["properties"].items():
        yield (variable := f"setting {Settings.model_config['env_prefix']}{name.upper()}")
        yield from (item for item in _fields(variable, field, schema) if " = " in item)
    # The others are read by name. A message that mentions one holds more than the name.
    wheel = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    for path in (path for package in wheel["packages"] for path in (ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            text = node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""
            if text.removeprefix("WHYDOWN_") not in (text, "") and text.isidentifier():
                yield f"setting {text}"


def _metrics(site):
    # A metric's labels show only once it has a value.
    site.send(traceback())
    site.http.post("/api/v1/ingest/fluent-bit", content=b"{")
    site.settle()
    for line in site.http.get("/metrics").text.splitlines():
        if line.startswith("# TYPE whydown_"):
            yield "metric {}: {}".format(*line.split()[2:])
        elif line.startswith("whydown_") and "{" in line:
            name, labels = line.partition("}")[0].split("{")
            yield from (f"metric {name} by {label.partition('=')[0]}" for label in labels.split(","))


def _views(site):
    query = """
        SELECT relname, attname, format_type(atttypid, atttypmod) FROM pg_class JOIN pg_attribute ON attrelid = oid
        WHERE relkind = 'v' AND relnamespace = 'public'::regnamespace AND attnum > 0
    """
    with site.engine.connect() as connection:
        return [f"view {view}.{column}: {kind}" for view, column, kind in connection.execute(sa.text(query))]


def _helm_values(values, path):
    for key, value in values.items():
        yield f"{path}.{key}"
        if isinstance(value, dict) and key not in _PASSED_ON:
            yield from _helm_values(value, f"{path}.{key}")
