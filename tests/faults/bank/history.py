"""What the clients asked and were told: one file per player, and the checker's only source."""

from pathlib import Path
from typing import Any, NamedTuple

import orjson


class Command(NamedTuple):
    """One command, over all its attempts. `surprises` are answers that no client should get."""

    kind: str
    key: str
    path: str
    body: dict
    status: int
    answer: Any
    surprises: list[str]

    @property
    def acknowledged(self):
        return self.status < 300


class History:
    def __init__(self, directory, player_id, token):
        self.player_id, self.token = player_id, token
        self._path = Path(directory) / f"{player_id}.jsonl"
        self._file = self._path.open("wb")

    def record(self, command):
        self._file.write(orjson.dumps(tuple(command), option=orjson.OPT_APPEND_NEWLINE))

    def close(self):
        self._file.close()

    def commands(self):
        return [Command(*orjson.loads(line)) for line in self._path.read_bytes().splitlines()]
