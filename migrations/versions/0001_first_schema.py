"""The first schema."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

# Types are spelled out here, so that later changes to the application cannot alter this step.
NAME = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
MONEY = sa.Numeric().with_variant(sa.Text(), "sqlite")
MOMENT = sa.DateTime(timezone=True)

APPEND_ONLY = ("ledger", "operator_log", "table_versions")


def _create(name: str, key: dict[str, Any], *rules: Any, null: str = "", **columns: Any) -> None:
    op.create_table(
        name,
        *(
            sa.Column(column, kind, primary_key=True, autoincrement=name == "operator_log")
            for column, kind in key.items()
        ),
        *(
            sa.Column(column, kind, nullable=column in null.split())
            for column, kind in columns.items()
        ),
        *rules,
    )


def _of_player() -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(["player_id"], ["players.id"])


def _unique_where(name: str, table: str, columns: list[str], where: str) -> None:
    only = sa.text(where)
    op.create_index(name, table, columns, unique=True, sqlite_where=only, postgresql_where=only)


def upgrade() -> None:
    _create_house()
    _create_players()
    _create_play()
    if op.get_bind().dialect.name == "sqlite":
        _guard_sqlite()
    else:
        _guard_and_tune_postgres()


def _create_house() -> None:
    _create(
        "installation",
        {"id": sa.Integer},
        sa.CheckConstraint("id = 1", name="one_installation"),
        demo=sa.Boolean,
        key_salt=sa.LargeBinary,
        sealed_signing_key=sa.LargeBinary,
        probed_at=MOMENT,
    )
    _create("tables", {"name": NAME}, version=sa.Integer, pause=sa.JSON, null="pause")
    _create(
        "table_versions",
        {"name": NAME, "version": sa.Integer},
        sa.ForeignKeyConstraint(["name"], ["tables.name"]),
        published_at=MOMENT,
        reason=sa.Text,
        config=sa.JSON,
        odds=sa.JSON,
        null="reason",
    )
    _create(
        "operator_log",
        {"number": sa.BigInteger().with_variant(sa.Integer(), "sqlite")},
        at=MOMENT,
        action=sa.Text,
        subject=NAME,
        reason=sa.Text,
        old=sa.JSON,
        new=sa.JSON,
        null="reason old new",
    )
    op.create_index("operator_log_by_subject", "operator_log", ["subject", "number"])
    _create(
        "answers",
        {"key": NAME, "owner": NAME},
        request_hash=sa.LargeBinary,
        expires_at=MOMENT,
        refusal=sa.Text,
        body=sa.LargeBinary,
        null="expires_at refusal",
    )
    op.create_index("answers_by_expiry", "answers", ["expires_at"])


def _create_players() -> None:
    _create(
        "players",
        {"id": NAME},
        external_id=NAME,
        created_at=MOMENT,
        token_generation=sa.Integer,
        next_seed=sa.Integer,
        nonce=sa.BigInteger,
        entries=sa.BigInteger,
        locks=sa.JSON,
        wagered_on_day=sa.JSON,
        null="external_id",
    )
    op.create_index("players_by_external_id", "players", ["external_id"], unique=True)
    _create(
        "tokens",
        {"hash": NAME, "player_id": NAME},
        _of_player(),
        generation=sa.Integer,
        used_at=MOMENT,
    )
    op.create_index("tokens_by_use", "tokens", ["used_at"])
    _create(
        "balances",
        {"player_id": NAME, "currency": NAME},
        _of_player(),
        sa.CheckConstraint("amount >= 0", name="balance_not_negative"),
        amount=MONEY,
    )
    _create(
        "ledger",
        {"player_id": NAME, "number": sa.BigInteger},
        _of_player(),
        at=MOMENT,
        kind=sa.Text,
        currency=sa.Text,
        amount=MONEY,
        balance=MONEY,
        round_id=sa.Text,
        reason=sa.Text,
        null="round_id reason",
    )


def _create_play() -> None:
    _create(
        "seeds",
        {"player_id": NAME, "number": sa.Integer},
        _of_player(),
        sa.CheckConstraint(
            "(status = 'revealed') = (server_seed IS NOT NULL)", name="seed_in_secret"
        ),
        status=sa.Text,
        server_seed_hash=NAME,
        sealed_seed=sa.LargeBinary,
        server_seed=sa.Text,
        client_seed=sa.Text,
        tables=sa.JSON,
        rounds=sa.BigInteger,
        revealed_at=MOMENT,
        retirement_reason=sa.Text,
        commitment_receipt=sa.Text,
        rotation_receipt=sa.Text,
        retirement_receipt=sa.Text,
        null="sealed_seed server_seed client_seed tables rounds revealed_at retirement_reason "
        "rotation_receipt retirement_receipt",
    )
    _unique_where(
        "one_next_and_one_active_seed", "seeds", ["player_id", "status"], "status <> 'revealed'"
    )
    op.create_index("seeds_by_hash", "seeds", ["player_id", "server_seed_hash"])
    _create(
        "rounds",
        {"player_id": NAME, "seed": sa.Integer, "nonce": sa.BigInteger},
        sa.ForeignKeyConstraint(["player_id", "seed"], ["seeds.player_id", "seeds.number"]),
        table_name=NAME,
        version=sa.Integer,
        day=NAME,
        status=NAME,
        updated_at=MOMENT,
        wagered=MONEY,
        won=MONEY,
        rebate=MONEY,
        expected_win=MONEY,
        variance=sa.Double,
        first_entry=sa.BigInteger,
        record=sa.Text,
    )
    _unique_where("one_open_round", "rounds", ["player_id"], "status = 'open'")
    grouping = ["day", "table_name", "version", "status", "updated_at"]
    figures = ["wagered", "won", "rebate", "expected_win", "variance"]
    op.create_index("rounds_for_reports", "rounds", grouping + figures)


def _guard_sqlite() -> None:
    guards = [(table, change) for table in APPEND_ONLY for change in ("UPDATE", "DELETE")]
    for table, change in [*guards, ("installation", "UPDATE OF demo"), ("installation", "DELETE")]:
        op.execute(
            f"CREATE TRIGGER {table}_refuses_{change[:6].lower()} BEFORE {change} ON {table} "
            f"BEGIN SELECT RAISE(ABORT, '{table} cannot be rewritten'); END"
        )


def _guard_and_tune_postgres() -> None:
    op.execute(
        "CREATE FUNCTION refuse_rewrite() RETURNS trigger LANGUAGE plpgsql AS "
        "$$ BEGIN RAISE EXCEPTION '% cannot be rewritten', TG_TABLE_NAME; END $$"
    )
    guards = [(table, "UPDATE OR DELETE OR TRUNCATE") for table in APPEND_ONLY]
    for table, changes in [*guards, ("installation", "UPDATE OF demo OR DELETE OR TRUNCATE")]:
        op.execute(
            f"CREATE TRIGGER {table}_refuses_rewrites BEFORE {changes} ON {table} "
            "FOR EACH STATEMENT EXECUTE FUNCTION refuse_rewrite()"
        )
    # Rows of about 2 KB would each be compressed, which costs more than it saves.
    for table in ("rounds", "answers", "seeds"):
        op.execute(f"ALTER TABLE {table} SET (toast_tuple_target = 8160)")
    # Room on the page lets the rows that every action updates stay out of the indexes.
    for table in ("players", "balances"):
        op.execute(f"ALTER TABLE {table} SET (fillfactor = 50)")
