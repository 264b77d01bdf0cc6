"""Practice matches that coaches have asked for."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from pbem.store.base import Json, Row
from pbem.store.leagues import Coach


class Scrimmage(Row):
    """A request for practice. It is kept once answered, without its orders, for the ration."""

    __tablename__ = "scrimmages"

    coach_id: Mapped[int] = mapped_column(ForeignKey("coaches.id", ondelete="CASCADE"), index=True)
    season_id: Mapped[int] = mapped_column(ForeignKey("seasons.id"))
    round_number: Mapped[int]
    inbound_id: Mapped[int]  # the mail that asked for it
    opponent_id: Mapped[int | None] = mapped_column(ForeignKey("entrants.id", ondelete="SET NULL"))
    trials: Mapped[Json]  # a roster and orders for each entrant, by its id
    begun_at: Mapped[datetime | None]
    attempts: Mapped[int] = mapped_column(default=0)
    answered: Mapped[bool] = mapped_column(default=False, index=True)

    coach: Mapped[Coach] = relationship()
