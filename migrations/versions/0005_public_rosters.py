"""The roster that others may know, while a change to it is still secret."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("entrants", sa.Column("roster_last_seen", sa.JSON(none_as_null=True)))
