"""Queries on server seeds."""

from typing import Any

import sqlalchemy as sa

from app.store.paging import PageRequest, Rows, fetch_page
from app.store.schema import seeds
from app.store.writes import Row

_OF_PLAYER = sa.select(seeds).where(seeds.c.player_id == sa.bindparam("player"))
_BY_NUMBER = _OF_PLAYER.where(seeds.c.number == sa.bindparam("number"))
_BY_HASH = _OF_PLAYER.where(seeds.c.server_seed_hash == sa.bindparam("hash"))


def get_seed(connection: sa.Connection, player_id: str, number: int) -> Row:
    return connection.execute(_BY_NUMBER, {"player": player_id, "number": number}).one()._asdict()


def find_seed(connection: sa.Connection, player_id: str, server_seed_hash: str) -> Any:
    return connection.execute(_BY_HASH, {"player": player_id, "hash": server_seed_hash}).first()


def page_of_revealed_seeds(
    connection: sa.Connection, player_id: str, page: PageRequest, *, newest_first: bool = True
) -> Rows:
    query = sa.select(seeds).where(seeds.c.player_id == player_id, seeds.c.status == "revealed")
    return fetch_page(connection, query, (seeds.c.number,), page, newest_first=newest_first)
