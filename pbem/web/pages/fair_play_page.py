"""A season's seals and, once it is over, its seed and the record to check them with."""

from functools import partial

from pbem.letters.export import file_name
from pbem.seasons.results import proof_of, public_results
from pbem.seasons.sealing import corrected_after_reveal
from pbem.store.leagues import Seal, Season
from pbem.web.pages.season_record import SeasonRecord
from pbem.web.pages.tree import Download, Folder, Link, Page


def fair_play(record: SeasonRecord) -> Page:
    season, name = record.season, file_name(record.season)
    played = [match for one in season.played_rounds for match in one.matches if match.outcome]
    return record.page(
        "fair_play",
        "Fair play",
        started=season.started,
        seals=[(seal.number, _subject(seal), seal.digest) for seal in season.seals],
        seed=season.seed if season.finished else "",
        record=Link(name, record.path + name),
        corrected=[record.link_to_match(one) for one in played if corrected_after_reveal(one)],
    )


def downloads(season: Season) -> Folder:
    return {file_name(season): partial(_record, season)} if season.finished else {}


def _record(season: Season) -> Download:
    """The export, less the league's log and waiting list, which are for its members."""
    return Download(public_results(season) | proof_of(season))


def _subject(seal: Seal) -> str:
    if seal.round_number is None:
        return "A ruling"
    return f"Round {seal.round_number}" if seal.round_number else "The commitment"
