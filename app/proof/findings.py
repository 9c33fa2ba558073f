"""What a verification reports: failures, and things that a player should know of."""

import json
from itertools import islice
from typing import Any, Literal, NamedTuple

Check = Literal[
    "format",
    "truncated",
    "key",
    "signature",
    "receipt",
    "commitment",
    "chain",
    "nonces",
    "rules",
    "limits",
    "cards",
    "actions",
    "payout",
    "rebate",
    "record",
    "kept",
]

_LONGEST_TEXT = 200
_LONGEST_LIST = 32


class Place(NamedTuple):
    """Where in an export something is. `seed` is the server seed's number."""

    line: int | None = None
    seed: int | None = None
    nonce: int | None = None
    round_id: str | None = None

    def __str__(self) -> str:
        parts = {"round": self.round_id, "seed": self.seed, "nonce": self.nonce, "line": self.line}
        return ", ".join(f"{name} {part}" for name, part in parts.items() if part is not None)

    def finding(
        self, check: Check, reason: str, field: str = "", found: Any = None, expected: Any = None
    ) -> "Finding":
        return Finding(check, self, _clip(reason), _clip(field), _clip(found), _clip(expected))


class Finding(NamedTuple):
    """A failed check. `found` is what the export says of `field`."""

    check: Check
    place: Place
    reason: str
    field: str
    found: Any
    expected: Any

    def __str__(self) -> str:
        text = f"{self.place}: {self.reason}" if any(self.place) else self.reason
        if self.found is not None or self.expected is not None:
            text += f": {self.field} is {_show(self.found)}, expected {_show(self.expected)}"
        return printable(text)

    def as_json(self) -> dict[str, Any]:
        fields = self._asdict()
        return {"check": self.check, **fields.pop("place")._asdict(), **fields}


class Notice(NamedTuple):
    """No failure, but something that a house could abuse, so it is always listed."""

    kind: Literal["void", "forced", "retirement", "reused_client_seed"]
    place: Place
    details: dict[str, Any]

    def __str__(self) -> str:
        details = (f"{name.replace('_', ' ')} {_show(v)}" for name, v in self.details.items())
        return printable(f"{self.place}: {', '.join(details)}")

    def as_json(self) -> dict[str, Any]:
        return {"kind": self.kind, **self.place._asdict(), **self.details}


def printable(text: str) -> str:
    """The text with escapes, line breaks and direction marks spelled out."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def _show(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _clip(value: Any, depth: int = 3) -> Any:
    """A value from the file, cut to a size that can be kept and shown."""
    if isinstance(value, str):
        return value if len(value) <= _LONGEST_TEXT else f"{value[:_LONGEST_TEXT]}..."
    if not isinstance(value, list | dict):
        return value
    if not depth:
        return "..."
    if isinstance(value, list):
        return [_clip(item, depth - 1) for item in value[:_LONGEST_LIST]]
    return {_clip(key): _clip(value[key], depth - 1) for key in islice(value, _LONGEST_LIST)}
