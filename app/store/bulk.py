"""Inserting or updating many rows with one statement.

Values are converted a column at a time, which takes a quarter as long as SQLAlchemy's row by row.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any, NamedTuple

import sqlalchemy as sa

from app.store.dialects import array_of, takes_arrays
from app.store.schema import seeds


class BulkStatement(NamedTuple):
    sql: str
    converters: list[tuple[str, Any]]  # Each parameter's column, and its way to the driver.
    by_arrays: bool

    def execute(self, connection: sa.Connection, rows: Sequence[Mapping[str, Any]]) -> None:
        columns: list[Iterable[Any]] = []
        for name, to_driver in self.converters:
            values = map(itemgetter(name), rows)
            columns.append(map(to_driver, values) if to_driver else values)
        if self.by_arrays:
            connection.exec_driver_sql(self.sql, tuple(map(list, columns)))
        else:
            connection.exec_driver_sql(self.sql, list(zip(*columns, strict=True)))


@lru_cache(maxsize=128)
def bulk_statement(
    dialect: sa.Dialect, table: sa.Table, is_new: bool, names: frozenset[str]
) -> BulkStatement:
    """An insert of these columns, or an update of them by the primary key."""
    columns = [column for column in table.c if column.name in names]
    # One array per column spares Postgres a statement per row. Seeds go row by row, because
    # their order matters: the active one must be revealed before the next takes its place.
    by_arrays = takes_arrays(dialect) and table is not seeds
    values: dict[str, Any] = {c.name: sa.bindparam(f"_{c.name}", type_=c.type) for c in columns}
    if by_arrays:
        arrays = sa.func.unnest(*(array_of(dialect, c, f"_{c.name}") for c in columns))
        values = dict(arrays.table_valued(*values).render_derived().c.items())
    statement: sa.Insert | sa.Update
    if not is_new:
        key = [column == values.pop(column.name) for column in table.primary_key]
        statement = table.update().where(*key).values(values)
    elif by_arrays:
        statement = table.insert().from_select(list(values), sa.select(*values.values()))
    else:
        statement = table.insert().values(values).inline()
    compiled: Any = statement.compile(dialect=dialect)
    bound = [table.c[parameter[1:]] for parameter in compiled.positiontup]
    converters = [(c.name, c.type.dialect_impl(dialect).bind_processor(dialect)) for c in bound]
    return BulkStatement(str(compiled), converters, by_arrays)
