"""What rulings, identity and the outbox need in order to lose and leak nothing."""

from datetime import datetime

import sqlalchemy as sa
from alembic import op

from pbem.store.people import mailbox_of

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    _add("seasons", "league_rules", sa.Integer(), "1")
    _add("entrants", "former_names", sa.JSON(none_as_null=True), "[]")
    op.add_column("matches", sa.Column("published_as", sa.Text()))
    op.add_column("orders", sa.Column("first_round", sa.Integer()))
    _add("attendance", "has_orders", sa.Boolean(), sa.true())
    _add("press", "is_private", sa.Boolean(), sa.false())
    _add("holds", "has_authority", sa.Boolean(), sa.false())
    _add("people", "revocations", sa.Integer(), "0")
    _add("outbox", "priority", sa.Integer(), "2")
    op.add_column("outbox", sa.Column("tried_at", sa.DateTime()))
    for indexed in (["state", "attempts", "id"], ["sent_at"]):
        name = f"ix_outbox_{'_'.join(indexed)}"
        op.drop_index(name, "outbox")
        op.create_index(op.f(f"{name}_priority"), "outbox", [*indexed, "priority"])
    for table in ("people", "aliases"):
        _add_mailboxes(table)
    _recall_former_names()
    _bring_deadlines_within_the_calendar()


def _add(table: str, name: str, kind: object, in_old_rows: object) -> None:
    op.add_column(table, sa.Column(name, kind, nullable=False, server_default=in_old_rows))  # type: ignore[arg-type]


def _add_mailboxes(name: str) -> None:
    _add(name, "mailbox", sa.Text(), "")
    op.create_index(op.f(f"ix_{name}_mailbox"), name, ["mailbox"])
    table = sa.table(name, sa.column("id"), sa.column("address"), sa.column("mailbox"))
    connection = op.get_bind()
    for row in connection.execute(sa.select(table)).all():
        own = table.update().where(table.c.id == row.id)
        connection.execute(own.values(mailbox=mailbox_of(row.address)))


def _recall_former_names() -> None:
    """Fills them in from the seals, each of which has the names of its time."""
    seals = sa.table("seals", sa.column("id"), sa.column("entry", sa.JSON()))
    columns = sa.Column("id", sa.Integer()), sa.Column("predecessor_id", sa.Integer())
    entrants = sa.table(
        "entrants", *columns, sa.column("name"), sa.column("former_names", sa.JSON())
    )
    connection = op.get_bind()
    borne: dict[int, set[str]] = {}
    for names in connection.scalars(sa.select(seals.c.entry["names"])):
        for number, name in names.items():
            borne.setdefault(int(number), set()).add(name)
    for row in connection.execute(sa.select(entrants).order_by(entrants.c.id)).all():
        borne[row.id] = borne.get(row.id, set()) | borne.get(row.predecessor_id, set())
        if former := sorted(borne[row.id] - {row.name}):
            own = entrants.update().where(entrants.c.id == row.id)
            connection.execute(own.values(former_names=former))


def _bring_deadlines_within_the_calendar() -> None:
    """Moves a deadline that was extended so far that the rounds after it have no date."""
    rounds, latest = sa.table("rounds", sa.column("deadline", sa.DateTime())), datetime(9000, 1, 1)  # noqa: DTZ001
    op.execute(rounds.update().where(rounds.c.deadline > latest).values(deadline=latest))
