"""Tables as TOML files: the shipped ones and an operator's own."""

import tomllib
from decimal import Decimal
from importlib import resources
from importlib.resources.abc import Traversable
from pathlib import Path

from app.engine.reading import InvalidInputError, quote
from app.engine.table import Table, read_table

MAX_FILE_BYTES = 16 * 1024
# tomllib's memory grows with the square of a dotted key's length.
MAX_LINE_BYTES = 1000


def shipped_tables() -> dict[str, Table]:
    files = sorted(resources.files("app.config").iterdir(), key=lambda file: file.name)
    return {Path(f.name).stem: read_table_file(f) for f in files if f.name.endswith(".toml")}


def find_table(name_or_path: str) -> Table:
    """A shipped table by its name, or else the table in that file."""
    shipped = shipped_tables()
    if table := shipped.get(name_or_path.lower()):
        return table
    if not Path(name_or_path).exists():
        raise InvalidInputError(
            f"{name_or_path} is neither a file nor a shipped table ({', '.join(shipped)})"
        )
    return read_table_file(Path(name_or_path))


def read_table_file(file: Path | Traversable) -> Table:
    try:
        with file.open("rb") as stream:
            return parse_table(stream.read(MAX_FILE_BYTES + 1))
    except OSError as error:
        raise InvalidInputError(f"{file}: {error.strerror}") from None
    except InvalidInputError as error:
        raise InvalidInputError(f"{file}: {error}") from None


def parse_table(content: bytes) -> Table:
    if len(content) > MAX_FILE_BYTES:
        raise InvalidInputError(f"a table file is at most {MAX_FILE_BYTES} bytes")
    for number, line in enumerate(content.splitlines(), 1):
        if len(line) > MAX_LINE_BYTES:
            raise InvalidInputError(f"line {number} is longer than {MAX_LINE_BYTES} bytes")
    try:
        document = _tidy(tomllib.loads(content.decode("utf-8-sig"), parse_float=Decimal))
    except UnicodeDecodeError:
        raise InvalidInputError("is not UTF-8 text; save it as UTF-8") from None
    except RecursionError:
        raise InvalidInputError("is nested too deeply to be a table") from None
    except (ValueError, ArithmeticError) as error:
        raise InvalidInputError(f"is not valid TOML: {error}") from None
    return read_table(document)


def _tidy(value: object) -> object:
    """Letter case, stray spaces and quotes around true and false mean nothing in a table."""
    if isinstance(value, str):
        text = value.strip().lower()
        return {"true": True, "false": False}.get(text, text)
    if not isinstance(value, dict):
        return value
    tidied = {}
    for key, item in value.items():
        if key.lower() in tidied:
            raise InvalidInputError(f"{quote(key)} is given twice")
        tidied[key.lower()] = _tidy(item)
    return tidied
