"""Copying a whole database to a file and back, with each database's own means."""

import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa

from app.engine.reading import InvalidInputError
from app.store.postgres_url import read_postgres_url


def dump_sqlite(database: Path, file: Path) -> None:
    """The copy is of one moment, and writers carry on meanwhile."""
    with closing(sqlite3.connect(database)) as source, closing(sqlite3.connect(file)) as copy:
        source.backup(copy)
        (verdict,) = copy.execute("PRAGMA quick_check(1)").fetchone()
    if verdict != "ok":
        raise InvalidInputError(f"{database} is damaged: {verdict}")


def settle_sqlite(file: Path) -> None:
    """Move the write-ahead log into the file, so that the file alone is the database."""
    with closing(sqlite3.connect(file)) as database:
        (blocked, *_) = database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if blocked:
        raise InvalidInputError(f"another program has {file} open")


def dump_postgres(url: str, schema: str, file: Path) -> None:
    """One schema only, because hosts keep schemas of their own beside it."""
    pattern = '"{}"'.format(schema.replace('"', '""'))
    _run("pg_dump", "--format=custom", f"--schema={pattern}", f"--file={file}", url=url)


def require_readable_dump(file: Path) -> None:
    _run("pg_restore", "--list", str(file))


def load_postgres(url: str, schema: str, file: Path) -> None:
    """All or nothing. What it makes belongs to the URL's user."""
    options = ("--single-transaction", "--no-owner", "--no-privileges", "--no-tablespaces")
    _run("pg_restore", *options, f"--schema={schema}", str(file), url=url)


def gather_statistics(connection: sa.Connection) -> None:
    """A dump holds none, and without them Postgres reads whole tables."""
    connection.exec_driver_sql("ANALYZE")


def postgres_schema(connection: sa.Connection) -> str:
    return str(connection.scalar(sa.select(sa.func.current_schema())))


def _run(program: str, *arguments: str, url: str | None = None) -> None:
    command, environment = [program, *arguments], dict(os.environ)
    if url:
        address, credentials = read_postgres_url(url).for_libpq()
        command[1:1] = ["--no-password", f"--dbname={address}"]
        environment |= credentials
    try:
        done = subprocess.run(
            command, env=environment, capture_output=True, text=True, errors="replace"
        )
    except FileNotFoundError:
        raise InvalidInputError(
            f"{program} is not on the PATH; install Postgres's client programs, "
            "of the server's major version"
        ) from None
    if done.returncode:
        # Later lines can quote the rows that failed.
        cause = done.stderr.partition("\n")[0] or f"exit status {done.returncode}"
        raise InvalidInputError(f"{program} failed: {cause}")
