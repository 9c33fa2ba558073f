"""A Postgres URL as a host hands it out, made fit for asyncpg and for Postgres's own tools."""

import re
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote, unquote, urlencode

from app.engine.reading import InvalidInputError

# The last @ ends the password, so one that is pasted with an @ in it still works.
_URL = re.compile(
    r"postgres(?:ql)?://(?:(?P<user>[^:/?]*)(?::(?P<password>[^/?]*))?@)?"
    r"(?P<hosts>[^/?@]*)(?P<path>/[^?@]*)?(?:\?(?P<query>[^@]*))?"
)
_HOST = re.compile(r"(?:\[[0-9A-Fa-f:.]+\]|[\w.%-]*)(?::(?P<port>[0-9]{1,5}))?")

# Hosts add these for other frameworks' drivers.
_FOREIGN = {"connection_limit", "pgbouncer", "pool_timeout", "supa"}
# asyncpg would send these to the server, which knows none of them.
_LIBPQ_ONLY = {
    "channel_binding",
    "connect_timeout",
    "fallback_application_name",
    "gssencmode",
    "keepalives",
    "keepalives_count",
    "keepalives_idle",
    "keepalives_interval",
    "sslcompression",
    "sslsni",
    "tcp_user_timeout",
}


@dataclass(frozen=True)
class PostgresUrl:
    address: str
    options: dict[str, str] = field(repr=False)
    password: str | None = field(repr=False)

    def for_asyncpg(self) -> dict[str, Any]:
        """Arguments for `asyncpg.connect`."""
        options = {name: value for name, value in self.options.items() if name not in _LIBPQ_ONLY}
        arguments: dict[str, Any] = {"password": self.password}
        if options.get("sslrootcert") == "system":
            del options["sslrootcert"]
            arguments["ssl"] = True  # Checks the certificate and its name, as libpq does.
        if seconds := int(self.options.get("connect_timeout", 0)):
            arguments["timeout"] = seconds
        return arguments | {"dsn": self._with(options)}

    def for_libpq(self) -> tuple[str, dict[str, str]]:
        """A URL that may show on a command line, and the environment that completes it."""
        if "sslpassword" in self.options:
            raise _unusable("sslpassword would show on a command line; use a key file without one")
        return self._with(self.options), {"PGPASSWORD": self.password} if self.password else {}

    def _with(self, options: dict[str, str]) -> str:
        return f"{self.address}?{urlencode(options, quote_via=quote)}".removesuffix("?")


def read_postgres_url(text: str) -> PostgresUrl:
    """No error quotes the URL: in one that is malformed, any part may be the password."""
    url = _URL.fullmatch(text.strip())
    if url is None or not all(map(_is_host, url["hosts"].split(","))):
        raise _unusable(
            "must look like postgresql://USER:PASSWORD@HOST:PORT/DATABASE. "
            "Within a part, write / as %2F, ? as %3F, @ as %40 and % as %25"
        )
    options = _read_options(url["query"] or "")
    password = options.pop("password", None) or unquote(url["password"] or "")
    user = f"{quote(unquote(url['user']), safe='')}@" if url["user"] else ""
    database = quote(unquote(url["path"] or "/"))
    return PostgresUrl(f"postgresql://{user}{url['hosts']}{database}", options, password or None)


def _is_host(text: str) -> bool:
    host = _HOST.fullmatch(text)
    return host is not None and 0 < int(host["port"] or 1) < 2**16


def _read_options(query: str) -> dict[str, str]:
    options = {}
    for option in filter(None, query.split("&")):
        name, equals, value = option.partition("=")
        if not equals:
            raise _unusable("each option after the ? must look like sslmode=require")
        if name not in _FOREIGN and option != "schema=public":
            options[name] = unquote(value)
    if not re.fullmatch("[0-9]{1,6}", options.get("connect_timeout", "0")):
        raise _unusable("connect_timeout must be a whole number of seconds")
    if ssl := options.pop("ssl", None):
        options.setdefault("sslmode", {"true": "require", "false": "disable"}.get(ssl, ssl))
    if options.get("channel_binding") == "require":
        options.setdefault("sslmode", "require")
    return options


def _unusable(reason: str) -> InvalidInputError:
    return InvalidInputError(f"FAIRJACK_DATABASE_URL: {reason}")
