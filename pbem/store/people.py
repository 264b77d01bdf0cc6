"""People, and the addresses that they write from."""

from typing import TYPE_CHECKING

from sqlalchemy import CompoundSelect, ForeignKey, select, union
from sqlalchemy.orm import Mapped, Session, mapped_column, relationship, validates

from pbem.store.base import Row

if TYPE_CHECKING:
    from pbem.store.leagues import Coach


def mailbox_of(address: str) -> str:
    """The one spelling that stands for all of an address's. Only Gmail's are known to be alike."""
    name, _, domain = address.partition("@")
    is_gmail = domain in ("gmail.com", "googlemail.com")
    return f"{name.partition('+')[0].replace('.', '')}@gmail.com" if is_gmail else address


class _HasAddress:
    address: Mapped[str] = mapped_column(unique=True)
    mailbox: Mapped[str] = mapped_column(index=True)  # the same for every spelling of it

    @validates("address")
    def _set_mailbox(self, _key: str, address: str) -> str:
        self.mailbox = mailbox_of(address)
        return address


class Person(_HasAddress, Row):
    """Someone whom we write to, at `address` alone: a coach, the commissioner or a stranger."""

    __tablename__ = "people"

    key_digest: Mapped[str | None] = mapped_column(unique=True)
    revocations: Mapped[int] = mapped_column(default=0)  # how often all their tokens were ended
    wants_html: Mapped[bool] = mapped_column(default=True)
    timezone: Mapped[str | None]

    aliases: Mapped[list["Alias"]] = relationship(cascade="all, delete-orphan")
    memberships: Mapped[list["Coach"]] = relationship(
        back_populates="person", order_by="Coach.id", cascade="save-update, delete, delete-orphan"
    )

    def writes_from(self, address: str) -> bool:
        """Whether this is one of their addresses, in any spelling."""
        mailbox = mailbox_of(address)
        return mailbox == self.mailbox or any(mailbox == alias.mailbox for alias in self.aliases)


class Alias(_HasAddress, Row):
    """Another address that a person writes from."""

    __tablename__ = "aliases"

    person_id: Mapped[int] = mapped_column(ForeignKey("people.id"), index=True)


def person_at(session: Session, address: str) -> Person | None:
    """The person who has this address, in exactly this spelling."""
    return session.scalar(select(Person).filter_by(address=address)) or session.scalar(
        select(Person).join(Alias).where(Alias.address == address)
    )


def people_at(session: Session, address: str) -> list[Person]:
    """All who have this address in any spelling, the earliest first."""
    return list(
        session.scalars(select(Person).where(Person.id.in_(ids_at(address))).order_by("id"))
    )


def ids_at(address: str) -> CompoundSelect[int]:
    """A query for the ids of `people_at` this address."""
    mailbox = mailbox_of(address)
    return union(
        select(Person.id).filter_by(mailbox=mailbox),
        select(Alias.person_id).filter_by(mailbox=mailbox),
    )


def person_for(session: Session, address: str) -> Person:
    """The person at this address, who is new if there was none."""
    person = person_at(session, address)
    if person is None:
        person = Person(address=address)
        session.add(person)
        session.flush()
    return person
