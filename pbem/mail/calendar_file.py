"""Deadlines as an iCalendar file."""

from collections.abc import Iterable
from datetime import datetime


def calendar_file(deadlines: Iterable[tuple[str, str, datetime]], now: datetime) -> str:
    """A calendar of deadlines, each an id, a summary and a time. A newer file updates an older."""
    from icalendar import Calendar, Event  # slow to import, and few runs need it

    calendar = Calendar()
    calendar.add("prodid", "-//pbem//league deadlines//EN")
    calendar.add("version", "2.0")
    for uid, summary, moment in deadlines:
        event = Event()
        event.add("uid", uid)
        event.add("sequence", int(now.timestamp()) // 60)
        event.add("dtstamp", now)
        event.add("dtstart", moment)
        event.add("summary", summary)
        calendar.add_component(event)
    content: bytes = calendar.to_ical()
    return content.decode()
