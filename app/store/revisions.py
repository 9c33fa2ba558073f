"""Which migration a database has reached."""

import sqlalchemy as sa
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from app.store.installation import alembic_config


def revision_of(connection: sa.Connection) -> str:
    return MigrationContext.configure(connection).get_current_revision() or ""


def known_revisions() -> set[str]:
    scripts = ScriptDirectory.from_config(alembic_config())
    return {script.revision for script in scripts.walk_revisions()}


def is_migrated(connection: sa.Connection) -> bool:
    return (
        revision_of(connection) == ScriptDirectory.from_config(alembic_config()).get_current_head()
    )
