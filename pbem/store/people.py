"""People, and the addresses that they write from."""

from sqlalchemy import ForeignKey, select
from sqlalchemy.orm import Mapped, Session, mapped_column, relationship

from pbem.store.base import Row
from pbem.store.memory import recall


class Person(Row):
    """Someone whom we write to: a coach, the commissioner, or someone who has asked to join."""

    __tablename__ = "people"

    address: Mapped[str] = mapped_column(unique=True)  # the only one that we write to
    key_digest: Mapped[str | None] = mapped_column(unique=True)
    wants_html: Mapped[bool] = mapped_column(default=True)
    timezone: Mapped[str | None]

    aliases: Mapped[list["Alias"]] = relationship(cascade="all, delete-orphan")


class Alias(Row):
    """Another address that a person writes from."""

    __tablename__ = "aliases"

    address: Mapped[str] = mapped_column(unique=True)
    person_id: Mapped[int] = mapped_column(ForeignKey("people.id"), index=True)


def person_at(session: Session, address: str) -> Person | None:
    def look_up() -> Person | None:
        return session.scalar(select(Person).filter_by(address=address)) or session.scalar(
            select(Person).join(Alias).where(Alias.address == address)
        )

    return recall(session, ("person", address), look_up)


def person_for(session: Session, address: str) -> Person:
    """The person at this address, who is new if there was none."""
    person = person_at(session, address)
    if person is None:
        person = Person(address=address)
        session.add(person)
        session.flush()
    return person
