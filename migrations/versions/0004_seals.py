"""Each season's sealed record."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "seals",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("season_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("entry", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("round_number", sa.Integer(), nullable=True),
        sa.Column("ends_season", sa.Boolean(), nullable=False),
        sa.Column("rosters", sa.JSON(none_as_null=True), nullable=False),
        sa.ForeignKeyConstraint(["season_id"], ["seasons.id"], name=op.f("fk_seals_season_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_seals")),
        sa.UniqueConstraint("season_id", "number", name=op.f("uq_seals_season_id_number")),
    )
    _pin_seasons_to_the_first_rules()


def _pin_seasons_to_the_first_rules() -> None:
    seasons = sa.table("seasons", sa.column("id"), sa.column("numbers", sa.JSON()))
    connection = op.get_bind()
    for season, numbers in connection.execute(sa.select(seasons)).all():
        pinned = {"rules_version": 1, **numbers}
        connection.execute(seasons.update().where(seasons.c.id == season).values(numbers=pinned))
