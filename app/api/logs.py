"""One JSON object a line on standard error, for our events and for the libraries'."""

import logging
import sys
from datetime import UTC, datetime

import orjson
import structlog
from structlog.typing import EventDict


def configure_logs() -> None:
    structlog.configure(
        processors=[_render],
        logger_factory=structlog.BytesLoggerFactory(sys.stderr.buffer),
        cache_logger_on_first_use=True,
    )
    handler = logging.StreamHandler()
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(processor=lambda *event: _render(*event).decode())
    )
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)


def _render(logger: object, level: str, event: EventDict) -> bytes:
    if "exc_info" in event:
        # A plain traceback: the richer ones show local variables, which may be seeds.
        event = structlog.processors.format_exc_info(logger, level, event)
    event["level"], event["at"] = level, datetime.now(UTC)
    return orjson.dumps(event, repr, orjson.OPT_UTC_Z)
