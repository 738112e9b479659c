"""whydown's own log: JSON lines, or plain ones on a terminal."""

import json
import logging
import sys
from datetime import UTC, datetime

from whydown.settings import Settings


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = {
            "time": datetime.fromtimestamp(record.created, UTC)
            .isoformat(timespec="milliseconds")
            .replace("+00:00", "Z"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "message": record.getMessage(),
        }
        return json.dumps(fields | ({"exception": self.formatException(record.exc_info)} if record.exc_info else {}))


def start_logging(settings: Settings) -> None:
    plain = settings.log_format == "text" or (settings.log_format == "auto" and sys.stderr.isatty())
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s") if plain else _JsonFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    # Libraries stay at warnings: below that they log URLs, which may hold a receiver's secret.
    for package in ("whydown", "web", "store", "classifier", "ingest"):
        logging.getLogger(package).setLevel(settings.log_level.upper())
