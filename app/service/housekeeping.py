"""Clearing expired idempotency records and tokens, in batches too small to hold up play."""

import asyncio
from datetime import timedelta

import structlog
from sqlalchemy import Connection

from app.service.house import House
from app.store.answers import delete_expired_answers
from app.store.database import DatabaseError
from app.store.players import delete_tokens_unused_since

BATCH = 250
_REST_SECONDS = 30.0
_BETWEEN_BATCHES_SECONDS = 0.02


async def clear_batch(house: House, token_idle_limit: timedelta) -> int:
    """Returns how many rows went."""
    now = house.equipment.clock()

    def clear(connection: Connection) -> int:
        answers = delete_expired_answers(connection, now, BATCH)
        return answers + delete_tokens_unused_since(connection, now - token_idle_limit, BATCH)

    return await house.database.write(clear)


async def keep_house(house: House, token_idle_limit: timedelta) -> None:
    cleared = 0
    while True:
        await asyncio.sleep(_BETWEEN_BATCHES_SECONDS if cleared >= BATCH else _REST_SECONDS)
        try:
            cleared = await clear_batch(house, token_idle_limit)
        except DatabaseError as error:
            cleared = 0
            structlog.get_logger().warning("housekeeping failed", cause=str(error))
