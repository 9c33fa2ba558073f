"""Pages by key rather than by offset, so the last page is as quick as the first."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from app.store.dialects import Name


class PageRequest(NamedTuple):
    limit: int
    after: tuple[Any, ...] | None = None


class Rows(NamedTuple):
    rows: Sequence[Any]
    next: tuple[Any, ...] | None


def fetch_page(
    connection: sa.Connection,
    query: sa.Select[Any],
    key: Sequence[sa.Column[Any]],
    page: PageRequest,
    *,
    newest_first: bool = True,
) -> Rows:
    """The query must select the columns of `key`."""
    if page.after:
        position = sa.tuple_(*key)
        # Wide enough for any number that a cursor can hold, whatever the column's own width.
        typed = (sa.literal(v, sa.BigInteger if isinstance(v, int) else Name) for v in page.after)
        after = sa.tuple_(*typed)
        query = query.where(position < after if newest_first else position > after)
    order = [column.desc() if newest_first else column.asc() for column in key]
    rows = connection.execute(query.order_by(*order).limit(page.limit + 1)).all()
    if len(rows) <= page.limit:
        return Rows(rows, None)
    return Rows(rows[:-1], tuple(rows[-2]._mapping[column] for column in key))
