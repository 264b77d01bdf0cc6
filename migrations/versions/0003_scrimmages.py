"""Scrimmages."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "scrimmages",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("coach_id", sa.Integer(), nullable=False),
        sa.Column("season_id", sa.Integer(), nullable=False),
        sa.Column("round_number", sa.Integer(), nullable=False),
        sa.Column("inbound_id", sa.Integer(), nullable=False),
        sa.Column("opponent_id", sa.Integer(), nullable=True),
        sa.Column("trials", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("begun_at", sa.DateTime(), nullable=True),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("answered", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["coach_id"], ["coaches.id"], name=op.f("fk_scrimmages_coach_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["season_id"], ["seasons.id"], name=op.f("fk_scrimmages_season_id")
        ),
        sa.ForeignKeyConstraint(
            ["opponent_id"],
            ["entrants.id"],
            name=op.f("fk_scrimmages_opponent_id"),
            ondelete="SET NULL",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_scrimmages")),
    )
    op.create_index(op.f("ix_scrimmages_coach_id"), "scrimmages", ["coach_id"])
    op.create_index(op.f("ix_scrimmages_answered"), "scrimmages", ["answered"])
