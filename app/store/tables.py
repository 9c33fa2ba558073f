"""Queries on tables and their versions."""

from typing import Any, NamedTuple

import sqlalchemy as sa

from app.store.paging import PageRequest, Rows, fetch_page
from app.store.schema import table_versions, tables


class TableState(NamedTuple):
    version: int
    pause: dict[str, Any] | None


_CURRENT = sa.select(tables).order_by(tables.c.name)


def current_tables(connection: sa.Connection) -> dict[str, TableState]:
    rows = connection.execute(_CURRENT).all()
    return {name: TableState(version, pause) for name, version, pause in rows}


def lock_table(connection: sa.Connection, name: str) -> TableState | None:
    row = connection.execute(_CURRENT.where(tables.c.name == name).with_for_update()).first()
    return TableState(row.version, row.pause) if row else None


def find_version(connection: sa.Connection, name: str, version: int) -> Any:
    query = sa.select(table_versions).filter_by(name=name, version=version)
    return connection.execute(query).first()


def page_of_versions(connection: sa.Connection, name: str, page: PageRequest) -> Rows:
    columns = table_versions.c
    query = sa.select(columns.version, columns.published_at, columns.reason, columns.config)
    return fetch_page(connection, query.where(columns.name == name), (columns.version,), page)
