"""The tables of the first release. A column whose name ends in ? may be null."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = None


def upgrade() -> None:
    _create(
        "folder_cursors",
        *_columns(sa.Text, "folder"),
        *_columns(sa.BigInteger, "uid_validity last_uid"),
        unique="folder",
    )
    _create(
        "inbox",
        *_columns(sa.Text, "fingerprint door sender envelope_to state remark"),
        *_columns(sa.DateTime, "arrived_at"),
        *_columns(sa.BigInteger, "size"),
        *_columns(sa.LargeBinary, "raw"),
        unique="fingerprint",
        indexed="state arrived_at id",
    )
    _create(
        "leagues",
        *_columns(sa.Text, "slug game preset"),
        *_columns(sa.JSON, "house_rules"),
        *_columns(sa.Boolean, "paused"),
        unique="slug",
    )
    _create("marks", *_columns(sa.Text, "name text"), *_columns(sa.DateTime, "at"), unique="name")
    _create(
        "people",
        *_columns(sa.Text, "address key_digest? timezone?"),
        *_columns(sa.Boolean, "wants_html"),
        unique="address, key_digest",
    )
    _create(
        "aliases",
        _reference("person_id", "people"),
        *_columns(sa.Text, "address"),
        unique="address",
        indexed="person_id",
    )
    _create(
        "coaches",
        _reference("league_id", "leagues"),
        _reference("person_id", "people"),
        *_columns(sa.Integer, "silent_rounds"),
        unique="league_id person_id",
        indexed="person_id",
    )
    _create(
        "holds",
        _reference("person_id", "people", "CASCADE"),
        _reference("league_id?", "leagues"),
        *_columns(sa.Text, "waits_for strange_address? position?"),
        *_columns(sa.JSON, "lines"),
        *_columns(sa.DateTime, "arrived_at"),
        *_columns(sa.Integer, "sequence"),
        *_columns(sa.Boolean, "proved released"),
        indexed="person_id",
    )
    _create(
        "invitations",
        _reference("league_id", "leagues"),
        _reference("person_id", "people", "CASCADE"),
        unique="league_id person_id",
    )
    _create(
        "log",
        _reference("league_id", "leagues"),
        *_columns(sa.DateTime, "at"),
        *_columns(sa.Text, "actor text"),
        indexed="league_id",
    )
    _create(
        "seasons",
        _reference("league_id", "leagues"),
        *_columns(sa.Integer, "number"),
        *_columns(sa.Text, "seed"),
        *_columns(sa.JSON, "options numbers"),
        unique="league_id number",
    )
    _create(
        "attendance",
        _reference("season_id", "seasons"),
        _reference("coach_id", "coaches", "CASCADE"),
        *_columns(sa.Integer, "round_number"),
        *_columns(sa.Boolean, "ready"),
        unique="season_id round_number coach_id",
    )
    _create(
        "entrants",
        _reference("season_id", "seasons"),
        _reference("coach_id?", "coaches"),
        _reference("predecessor_id?", "entrants"),
        *_columns(sa.Text, "name"),
        *_columns(sa.JSON, "roster first_roster roster_last_seen?"),
        *_columns(sa.Boolean, "waiting"),
        *_columns(sa.Integer, "handed_over_after lot"),
        *_columns(sa.Double, "opening_rating"),
        indexed="coach_id, season_id",
    )
    _create(
        "outbox",
        _reference("person_id?", "people", "CASCADE"),
        _reference("league_id?", "leagues"),
        _reference("hold_id?", "holds", "SET NULL"),
        *_columns(sa.Text, "token address kind state remark text"),
        *_columns(sa.Boolean, "revoked"),
        *_columns(sa.Integer, "round_number? attempts"),
        *_columns(sa.DateTime, "written_at not_before? sent_at?"),
        *_columns(sa.LargeBinary, "raw"),
        unique="token",
        indexed="address written_at, hold_id, person_id, sent_at, state attempts id",
    )
    _create(
        "press",
        _reference("season_id", "seasons"),
        _reference("person_id", "people", "CASCADE"),
        *_columns(sa.Integer, "round_number"),
        *_columns(sa.Text, "byline text"),
        *_columns(sa.Boolean, "is_promo"),
        indexed="season_id",
    )
    _create(
        "rounds",
        _reference("season_id", "seasons"),
        *_columns(sa.Integer, "number"),
        *_columns(sa.JSON, "card orders? before? events"),
        *_columns(sa.DateTime, "opened_at deadline played_at?"),
        *_columns(sa.Boolean, "reminded closed"),
        unique="season_id number",
    )
    _create(
        "matches",
        _reference("round_id", "rounds"),
        *_columns(sa.Integer, "number forfeited_by? rules_version?"),
        *_columns(sa.JSON, "fixture corrected_orders outcome? inputs events stat_lines"),
        unique="round_id number",
    )
    _create(
        "offers",
        _reference("season_id", "seasons"),
        _reference("one_id", "entrants", "CASCADE"),
        _reference("other_id", "entrants", "CASCADE"),
        *_columns(sa.Text, "kind detail"),
        *_columns(sa.Integer, "since"),
        *_columns(sa.Boolean, "accepted"),
        indexed="season_id",
    )
    _create(
        "orders",
        _reference("entrant_id", "entrants", "CASCADE"),
        *_columns(sa.DateTime, "arrived_at"),
        *_columns(sa.Integer, "sequence"),
        *_columns(sa.JSON, "sent standing"),
        indexed="entrant_id arrived_at",
    )
    _create(
        "roster_changes",
        _reference("entrant_id", "entrants", "CASCADE"),
        *_columns(sa.Integer, "round_number"),
        *_columns(sa.JSON, "lines"),
        indexed="entrant_id",
    )
    _create(
        "scrimmages",
        _reference("coach_id", "coaches", "CASCADE"),
        _reference("season_id", "seasons"),
        _reference("opponent_id?", "entrants", "SET NULL"),
        *_columns(sa.Integer, "round_number inbound_id attempts"),
        *_columns(sa.JSON, "trials"),
        *_columns(sa.DateTime, "begun_at?"),
        *_columns(sa.Boolean, "answered"),
        indexed="coach_id, answered",
    )
    _create(
        "seals",
        _reference("season_id", "seasons"),
        *_columns(sa.Integer, "number round_number?"),
        *_columns(sa.Text, "digest"),
        *_columns(sa.JSON, "entry rosters"),
        *_columns(sa.Boolean, "ends_season"),
        unique="season_id number",
    )


def _create(table: str, *columns: sa.Column[Any], unique: str = "", indexed: str = "") -> None:
    """`unique` and `indexed` list groups of columns, with commas between the groups."""
    rules: list[sa.Constraint] = [sa.PrimaryKeyConstraint("id", name=f"pk_{table}")]
    for names in filter(None, map(str.split, unique.split(","))):
        rules.append(sa.UniqueConstraint(*names, name="_".join(["uq", table, *names])))
    for column in columns:
        for key in column.foreign_keys:
            key.name = f"fk_{table}_{column.name}"
    op.create_table(table, *_columns(sa.Integer, "id"), *columns, *rules)
    for names in filter(None, map(str.split, indexed.split(","))):
        op.create_index("_".join(["ix", table, *names]), table, names)


def _columns(kind: Any, names: str, *more: Any) -> list[sa.Column[Any]]:
    return [sa.Column(one.rstrip("?"), kind, *more, nullable="?" in one) for one in names.split()]


def _reference(name: str, table: str, on_delete: str | None = None) -> sa.Column[Any]:
    return _columns(sa.Integer, name, sa.ForeignKey(f"{table}.id", ondelete=on_delete))[0]
