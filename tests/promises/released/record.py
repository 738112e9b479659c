"""Records a release. Run it once, on the commit that is released; the suite does not collect it.

pytest tests/promises/released/record.py -k interface    adds to interface.txt
pytest tests/promises/released/record.py -k database     writes the next format_N folder
"""

import json
import re
import subprocess
from datetime import timedelta

import sqlalchemy as sa

from store.logs import partitions
from tests.promises.released import scenario
from tests.promises.released.interface import SNAPSHOT, interface_of
from tests.promises.released.support import HERE, alerting_of, incidents_by_id, lasting_facts, of_each, view_rows

# What pg_dump says besides the data. Its settings would outlast the load.
_CHATTER = re.compile(r"\n*^(?:--(?: .*)?|SET \w+ = .*;|SELECT pg_catalog\.set_config.*|\\\w*restrict .*)$", re.M)


def test_add_to_the_interface(site, inbox):
    items = {*SNAPSHOT.read_text().splitlines(), *interface_of(site, inbox)}
    SNAPSHOT.write_text("".join(f"{item}\n" for item in sorted(items)))


def test_write_a_database(site, inbox, tmp_path, database_url, postgres_binaries):
    alerting = alerting_of(site, inbox, tmp_path)
    _send(site, scenario.READ)
    alerting.step()
    tokens = scenario.triage(site)
    _send(site, scenario.RELAPSE)
    alerting.step()
    site.patch(site.incidents(workload="gateway")[0], status="resolved")  # Leaves a notice that alerting has not seen.
    _send(site, scenario.QUEUED)

    with site.engine.connect() as connection:
        revision = connection.scalar(sa.text("SELECT * FROM alembic_version"))
    dump = _dump(site, database_url, postgres_binaries)
    last_told = {alert["id"]: alert for alert in inbox.alerts}
    firing = {key: alert["incidents"] for key, alert in last_told.items() if alert["event"] != "ended"}
    answers = {"revision": revision, "tokens": tokens, "firing": firing}
    answers["stored"] = {
        "incidents": (incidents := incidents_by_id(site)),
        "history": of_each(site, incidents, "history"),
        "failures": of_each(site, incidents, "failures"),
        "lines": site.lines(),
        "views": view_rows(site),
        "routes": {path: site.get(path) for path in ("mute-rules", "tokens", "status", "workloads")},
    }
    answers["cursor"] = site.get("changes")["next_cursor"]
    site.settle()
    answers["drained"] = lasting_facts(site)

    folder = HERE / f"format_{len(list(HERE.glob('format_*/database.sql'))) + 1}"
    folder.mkdir(exist_ok=True)
    (folder / "database.sql").write_text(dump, "utf-8")
    (folder / "answers.json").write_text(_json(answers, 3) + "\n")
    (folder / "requests.json").write_text(_json([*scenario.READ, *scenario.RELAPSE, *scenario.QUEUED], 1) + "\n")


def _send(site, requests):
    for request in requests:
        site.http.post(**request).raise_for_status()


def _dump(site, url, binaries):
    with site.engine.connect() as connection:
        (day,) = partitions.existing_days(connection)
    options = "--data-only --column-inserts --rows-per-insert=1000 --load-via-partition-root -T alembic_version"
    command = [binaries / "pg_dump", *options.split(), url.replace("+psycopg", "")]
    data = _CHATTER.sub("", subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout)
    bounds = f"FROM ('{day}') TO ('{day + timedelta(days=1)}')"
    return (
        "-- What a release stored, from the requests beside this file. Never edit or regenerate it.\n"
        f"CREATE TABLE {partitions.name_of(day)} PARTITION OF chunks FOR VALUES {bounds};\n\n{data.strip()}\n"
    )


def _json(value, depth):
    """Breaks lines only down to `depth`, so that a record takes one."""
    if not depth or not value or not isinstance(value, dict | list) or len(json.dumps(value)) < 120:
        return json.dumps(value)
    if isinstance(value, list):
        return "[\n" + ",\n".join(_json(each, 0) for each in value) + "\n]"
    return "{\n" + ",\n".join(f"{json.dumps(key)}: {_json(each, depth - 1)}" for key, each in value.items()) + "\n}"
