"""Saves replaying an open round that this process has just served."""

from app.engine.round import Round

_CAPACITY = 2048


class RecentRounds:
    """A memo and not state: the key is the whole stored record, which fixes the round.

    So a round that another replica has moved on, or whose commit failed, is simply not found.
    """

    def __init__(self) -> None:
        self._by_record: dict[str, Round] = {}

    def keep(self, record: str, round_: Round) -> None:
        if len(self._by_record) >= _CAPACITY:
            self._by_record.clear()
        self._by_record[record] = round_

    def take(self, record: str) -> Round | None:
        return self._by_record.pop(record, None)
