"""Orders keep the plain words that made them, and what they replaced."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("orders", sa.Column("words", sa.JSON()))
    op.add_column("orders", sa.Column("replaced", sa.JSON()))
