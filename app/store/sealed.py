"""Bulk access to what the secret key protects: unrevealed seeds and the signing key."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from app.store.dialects import among
from app.store.paging import PageRequest, Rows, fetch_page
from app.store.schema import installation, seeds
from app.store.writes import Row

# Spelled as in the partial index, so that both databases use it.
_UNREVEALED = seeds.c.status != sa.literal_column("'revealed'")


def lock_installation(connection: sa.Connection) -> Any:
    """Waits for every transaction that called `hold_key_salt`, and holds off new ones."""
    return connection.execute(sa.select(installation).with_for_update()).one()


def page_of_sealed_seeds(connection: sa.Connection, page: PageRequest) -> Rows:
    key = (seeds.c.player_id, seeds.c.status)
    columns = (*key, seeds.c.number, seeds.c.server_seed_hash, seeds.c.sealed_seed)
    query = sa.select(*columns).where(_UNREVEALED)
    return fetch_page(connection, query, key, page, newest_first=False)


def unrevealed_seeds(connection: sa.Connection, ids: Sequence[str]) -> dict[str, dict[int, Row]]:
    """By player, then by number."""
    found: dict[str, dict[int, Row]] = {}
    query = sa.select(seeds).where(among(seeds.c.player_id, "ids"), _UNREVEALED)
    for row in connection.execute(query, {"ids": ids}).all():
        found.setdefault(row.player_id, {})[row.number] = row._asdict()
    return found
