from datetime import datetime, time, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pbem.engine.refusal import Refusal
from pbem.league.deadlines import read_new_deadline, read_slots, read_zone
from pbem.league.options import Options


def utc(text):
    return datetime.fromisoformat(f"2027-{text}+00:00")


def deadlines(start, count, **options):
    rhythm, found = Options(**options).rhythm, [utc(start)]
    for _ in range(count):
        found.append(rhythm.next_deadline(found[-1]))
    return [f"{one:%m-%d %H:%M}" for one in found[1:]]


def test_the_local_hour_holds_across_daylight_saving():
    assert deadlines("03-05 23:00", 2, timezone="America/New_York") == [
        "03-12 23:00",
        "03-19 22:00",
    ]


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        ("03-21 01:30", ["03-28 01:30", "04-04 00:30"]),
        ("10-24 00:30", ["10-31 00:30", "11-07 01:30"]),
    ],
)
def test_an_hour_that_is_skipped_or_repeated_gives_one_deadline(start, expected):
    assert deadlines(start, 2, timezone="Europe/London", deadline="sun 1:30") == expected


def test_several_days_a_week_and_holidays():
    found = deadlines(
        "01-01 18:00", 3, deadline="tue, fri 18:00", holidays="2027-01-08..2027-01-12"
    )
    assert found == ["01-05 18:00", "01-15 18:00", "01-19 18:00"]


@pytest.mark.parametrize(
    ("now", "expected"), [("01-05 06:00", "01-08 18:00"), ("01-05 06:01", "01-15 18:00")]
)
def test_the_next_deadline_is_half_a_turn_away(now, expected):
    assert deadlines(now, 1) == [expected]


@pytest.mark.parametrize(
    ("now", "expected"), [("01-07 18:00", "01-08 18:00"), ("01-07 18:01", "01-15 18:00")]
)
def test_the_first_deadline_is_a_day_away(now, expected):
    assert Options().rhythm.first_deadline(utc(now)) == utc(expected)


@pytest.mark.parametrize(
    ("text", "slots"),
    [
        ("Fridays at 6pm", [(4, time(18))]),
        ("tue 20.15, sat 12am", [(1, time(20, 15)), (5, time(0))]),
        ("mon/thurs 9:00", [(0, time(9)), (3, time(9))]),
    ],
)
def test_ways_to_write_a_deadline(text, slots):
    assert read_slots(text) == slots


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("by 36 hours", "01-10 06:00"),
        ("sun 9pm", "01-10 20:00"),
        ("2027-01-11", "01-11 18:00"),
        ("2027-01-11 08:00", "01-11 07:00"),
    ],
)
def test_ways_to_extend(text, expected):
    assert read_new_deadline(text, utc("01-08 18:00"), read_zone("paris")) == utc(expected)


@pytest.mark.parametrize(
    ("key", "value", "complaint"),
    [
        ("deadline", "fry 18:00", "Did you mean fri?"),
        ("deadline", "fri", "needs a day and a time"),
        ("deadline", "fri 25:00", "00:00 to 23:59"),
        ("timezone", "Europe/Lodnon", "Did you mean Europe/London?"),
        ("holidays", "01/02/2027", "year-month-day"),
        ("format", "swis", "Did you mean swiss?"),
        ("best-of", "2", "odd number"),
        ("tiebreakers", "wins, diference", "Did you mean difference?"),
        ("playofs", "4", "Did you mean playoffs?"),
        ("rounds", "0", "rounds: It must be 1 or more."),
        ("scrimmages", "500", "It must be 100 or less."),
        ("scrimmages", "lots", "It must be a whole number."),
        ("private", "maybe", "It must be yes or no."),
    ],
)
def test_a_wrong_option_names_its_fix(key, value, complaint):
    with pytest.raises(Refusal) as refusal:
        Options().changed({key: value})
    assert complaint in str(refusal.value)


@pytest.mark.parametrize("key", ["scrimmages", "playoffs", "reminder_hours", "silent_rounds"])
@pytest.mark.parametrize("word", ["none", "Off", "never"])
def test_none_turns_off_what_0_does(key, word):
    assert getattr(Options().changed({key: word}), key) == 0


@given(
    st.sampled_from(list(Options.model_fields)), st.text("0123456789-:., frisunpm²", max_size=24)
)
def test_any_option_that_is_taken_gives_a_deadline(key, value):
    try:
        options = Options().changed({key: value})
    except Refusal:
        return
    assert options.rhythm.next_deadline(utc("01-01 00:00")) - utc("01-01 00:00") < timedelta(
        days=400
    )
