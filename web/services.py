"""What the routes work with."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Annotated

import sqlalchemy as sa
from fastapi import Depends, Request

from classifier.classifier import Classifier
from web.reads import until_given_up
from web.receiving.intake import Intake
from web.security.access import Access


@dataclass
class Services:
    engine: sa.Engine
    classifier: Classifier
    intake: Intake
    access: Access
    silent_after: timedelta
    public_url: str = ""
    cause_problems: Sequence[str] = ()
    """Why the folder of own causes does not load as it is now. The classifier has the last catalog that did."""

    @contextlib.contextmanager
    def transaction(self) -> Iterator[sa.Connection]:
        """Blocks, so use it in a route that is not `async`."""
        with self.engine.begin() as connection, until_given_up(connection):
            connection.exec_driver_sql("SET LOCAL statement_timeout = '30s'; SET LOCAL TIME ZONE 'UTC'")
            yield connection


async def services_of(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


App = Annotated[Services, Depends(services_of)]
