"""What keeps large and old leagues quick and small: indexes, summaries and compressed mail."""

import zlib

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("seasons", sa.Column("summary", sa.JSON()))
    op.add_column("entrants", sa.Column("summary", sa.JSON()))
    op.create_index("ix_entrants_predecessor_id", "entrants", ["predecessor_id"])
    _add_headings()
    _index_matches()
    op.alter_column("outbox", "text", new_column_name="old_text")
    op.add_column("outbox", sa.Column("text", sa.LargeBinary(), nullable=False, server_default=""))
    for table, old, new in [
        ("inbox", "raw", "raw"),
        ("outbox", "raw", "raw"),
        ("outbox", "old_text", "text"),
    ]:
        _compress(table, old, new)
    op.drop_column("outbox", "old_text")


def _add_headings() -> None:
    op.add_column("rounds", sa.Column("heading", sa.Text(), nullable=False, server_default=""))
    connection = op.get_bind()
    rounds = sa.Table("rounds", sa.MetaData(), autoload_with=connection)
    for row in connection.execute(sa.select(rounds)).all():
        card, heading = row.card, row.card["title"] or f"Round {row.number}"
        is_stage = card["bracket"] and not card["big_event"]
        if is_stage and not all(fixture["wins_needed"] for fixture in card["fixtures"]):
            heading = f"Round {row.number}, with the {heading.lower()}"
        connection.execute(rounds.update().where(rounds.c.id == row.id).values(heading=heading))


def _index_matches() -> None:
    index = op.create_table(
        "match_entrants",
        sa.Column("entrant_id", sa.Integer(), nullable=False),
        sa.Column("match_id", sa.Integer(), nullable=False),
        *(
            sa.ForeignKeyConstraint([key], [to], f"fk_match_entrants_{key}", ondelete="CASCADE")
            for key, to in (("entrant_id", "entrants.id"), ("match_id", "matches.id"))
        ),
        sa.PrimaryKeyConstraint("entrant_id", "match_id", name="pk_match_entrants"),
    )
    op.create_index("ix_match_entrants_match_id", "match_entrants", ["match_id"])
    matches = sa.table("matches", sa.column("id"), sa.column("fixture", sa.JSON()))
    rows = [
        {"entrant_id": entrant, "match_id": match.id}
        for match in op.get_bind().execute(sa.select(matches))
        for side in match.fixture["sides"]
        for entrant in side
    ]
    op.bulk_insert(index, rows)


def _compress(name: str, old: str, new: str) -> None:
    table, connection = sa.table(name, *map(sa.column, {"id", old, new})), op.get_bind()
    for number in connection.scalars(sa.select(table.c.id)).all():
        if value := connection.scalar(sa.select(table.c[old]).where(table.c.id == number)):
            packed = zlib.compress(value.encode() if isinstance(value, str) else value)
            connection.execute(table.update().where(table.c.id == number).values({new: packed}))
