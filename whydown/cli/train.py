"""`whydown train`"""

from pathlib import Path
from typing import Annotated

import typer

from whydown.cli.common import CausesDir, catalog_or_fail, fail
from whydown.cli.database import DatabaseUrl, DataDir, database_or_fail, settings_or_fail


def train(
    output: Annotated[Path, typer.Argument(metavar="FILE", help="Where to write the model, as JSON.")],
    data_dir: DataDir = None,
    database_url: DatabaseUrl = None,
    causes: CausesDir = None,
) -> None:
    """Train the second opinion on the catalog, and on the causes that people have corrected."""
    import msgspec

    from classifier.incidents.wording import plural
    from classifier.second_opinion import training
    from store.incidents.search import corrections

    settings = settings_or_fail(data_dir=data_dir, database_url=database_url, causes_dir=causes)
    catalog = catalog_or_fail(settings.causes_dir)
    with database_or_fail(settings) as engine, engine.connect() as connection:
        corrected = [training.Lesson(*correction) for correction in corrections(connection)]
    trained = training.train(list(training.corpus_lessons(catalog)), corrected)
    try:
        output.write_bytes(msgspec.json.encode(trained.model))
    except OSError as error:
        fail(f"{output}: {error.strerror}")
    print(f"Trained on the catalog and {plural(len(corrected), 'correction')}.")
    print(f"Of {trained.held_out} held-out failures it was sure of {trained.sure}, {trained.right} of them rightly.")
    if not corrected:
        print("It names a cause only from corrections, so this one will only say what a failure resembles.")
    print(f"To use it, set WHYDOWN_SECOND_OPINION={output.absolute()}")
