"""Changes gathered in memory, then written in bulk."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import Any, TypeAlias

import sqlalchemy as sa

from app.store.schema import metadata

Row: TypeAlias = dict[str, Any]


class Writes:
    """One command's changes. Rows are named by their primary key, so the last change wins."""

    __slots__ = ("rows",)

    def __init__(self) -> None:
        self.rows: dict[tuple[sa.Table, tuple[Any, ...]], tuple[bool, Row]] = {}

    def insert(self, table: sa.Table, row: Row) -> None:
        self.put(table, row, is_new=True)

    def update(self, table: sa.Table, row: Row) -> None:
        self.put(table, row, is_new=False)

    def put(self, table: sa.Table, row: Row, *, is_new: bool) -> None:
        # A row that the database will number has no key yet, and is unlike any other.
        key = (table, tuple([row.get(name, len(self.rows)) for name in _key_names(table)]))
        if earlier := self.rows.get(key):
            earlier[1].update(row)
        else:
            self.rows[key] = (is_new, row)


def write_all(connection: sa.Connection, commands: Iterable[Writes]) -> None:
    """One statement per table and kind of change, however many commands there are."""
    groups: dict[tuple[sa.Table, bool, frozenset[str]], list[Row]] = defaultdict(list)
    for writes in commands:
        for (table, _), (is_new, row) in writes.rows.items():
            groups[table, is_new, frozenset(row)].append(row)
    # Parents come before children, and updates make room in unique indexes before inserts.
    for group in sorted(groups, key=lambda group: (_rank(group[0]), group[1])):
        table, is_new, _ = group
        rows = groups[group]
        if not is_new:
            for row in rows:
                for name in _key_names(table):
                    row[f"where_{name}"] = row.pop(name)
        connection.execute(_statement(table, is_new), rows)


@cache
def _key_names(table: sa.Table) -> tuple[str, ...]:
    return tuple(table.primary_key.columns.keys())


@cache
def _rank(table: sa.Table) -> int:
    return metadata.sorted_tables.index(table)


@cache
def _statement(table: sa.Table, is_new: bool) -> sa.Executable:
    if is_new:
        return table.insert().inline()
    key = (table.c[name] == sa.bindparam(f"where_{name}") for name in _key_names(table))
    return table.update().where(*key)
