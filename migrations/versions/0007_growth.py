"""What keeps large and old leagues quick and small: an index, summaries and compression."""

import json
import zlib
from hashlib import sha256

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

_PACKED = [
    ("outbox", "text"),
    ("matches", "inputs"),
    ("matches", "events"),
    ("matches", "stat_lines"),
    ("rounds", "before"),
    ("rounds", "orders"),
    ("seals", "entry"),
]


def upgrade() -> None:
    op.add_column("seasons", sa.Column("summary", sa.JSON()))
    op.add_column("entrants", sa.Column("summary", sa.JSON()))
    op.create_index("ix_entrants_predecessor_id", "entrants", ["predecessor_id"])
    _add_digests()
    _add_headings()
    _index_matches()
    for table in ("inbox", "outbox"):
        _compress(table, "raw", "raw")
    for table, column in _PACKED:
        _pack(table, column)


def _add_digests() -> None:
    op.add_column(
        "seasons", sa.Column("numbers_digest", sa.Text(), nullable=False, server_default="")
    )
    connection = op.get_bind()
    seasons = sa.Table("seasons", sa.MetaData(), autoload_with=connection)
    for row in connection.execute(sa.select(seasons)).all():
        digest = sha256(json.dumps(row.numbers).encode()).hexdigest()
        connection.execute(seasons.update().filter_by(id=row.id).values(numbers_digest=digest))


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


def _pack(table: str, column: str) -> None:
    """Replaces a column of text or JSON by one of compressed bytes."""
    is_optional = table == "rounds"
    default = None if is_optional else ""
    op.alter_column(table, column, new_column_name="unpacked")
    op.add_column(
        table, sa.Column(column, sa.LargeBinary(), nullable=is_optional, server_default=default)
    )
    _compress(table, "unpacked", column)
    op.drop_column(table, "unpacked")


def _compress(name: str, old: str, new: str) -> None:
    table, connection = sa.table(name, *map(sa.column, {"id", old, new})), op.get_bind()
    stored = sa.select(table.c[old] if old == new else sa.cast(table.c[old], sa.Text()))
    for number in connection.scalars(sa.select(table.c.id)).all():
        value = connection.scalar(stored.where(table.c.id == number))
        data = value.encode() if isinstance(value, str) else value
        packed = {new: data and zlib.compress(data)}
        connection.execute(table.update().where(table.c.id == number).values(packed))
