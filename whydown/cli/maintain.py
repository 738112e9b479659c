"""`whydown migrate` and `whydown reclassify`"""

import sys

from whydown.cli.common import CausesDir, classifier_or_fail
from whydown.cli.database import DatabaseUrl, DataDir, database_or_fail, settings_or_fail


def migrate(data_dir: DataDir = None, database_url: DatabaseUrl = None) -> None:
    """Bring the database's schema up to date. `serve` does so too."""
    with database_or_fail(settings_or_fail(data_dir=data_dir, database_url=database_url)):
        print("The schema is up to date.")


def reclassify(data_dir: DataDir = None, database_url: DatabaseUrl = None, causes: CausesDir = None) -> None:
    """Apply a changed catalog to the stored logs. Incidents keep their ids and triage."""
    from rich.console import Console
    from rich.progress import track

    from classifier.incidents.wording import plural
    from store.worker.runs import all_workloads
    from whydown.service.worker import Worker

    settings = settings_or_fail(data_dir=data_dir, database_url=database_url, causes_dir=causes)
    with database_or_fail(settings) as engine:
        with engine.connect() as connection:
            workloads = all_workloads(connection)
        worker = Worker(engine, classifier_or_fail(settings.causes_dir))
        hidden = not sys.stderr.isatty()
        for workload in track(workloads, "Reading", console=Console(stderr=True), transient=True, disable=hidden):
            worker.reclassify(workload)
    print(f"Reclassified {plural(len(workloads), 'workload')}.")
