"""The files of cases, which are model-written and model-labelled. `scoring.py` lists failures."""

from collections import Counter
from pathlib import Path

import pytest

from tests.prose.scoring import RIGHT, cases_in, judge


def outcomes(name):
    return Counter(judge(case)[0] for case in cases_in(Path(__file__).with_name(name)))


@pytest.mark.parametrize(("name", "least"), [("own-words.jsonl", 0.95), ("fresh.jsonl", 0.89)])
def test_most_are_right_and_none_is_taken_wrongly(name, least):
    counts = outcomes(name)
    assert not counts["TAKEN WRONGLY"]
    assert sum(counts[one] for one in RIGHT) >= least * counts.total()


def test_half_of_the_shared_orders_are_taken_at_once():
    orders = [
        case for case in cases_in(Path(__file__).with_name("own-words.jsonl")) if case["means"]
    ]
    assert outcomes("own-words.jsonl")["taken at once"] >= len(orders) / 2
