"""Checks that need more than the database: of the log, the site and the export."""

import json
import logging

from pbem.lab.verifying import verify
from pbem.letters.export import export_season
from pbem.seasons.leagues import find_league, game_of
from pbem.seasons.orders import standing_orders
from pbem.seasons.seal_text import seals_in
from pbem.web.pages.contents import contents
from pbem.web.pages.tree import Download, Page
from pbem.web.rendering import View, render
from tests.simulation.invariants import (
    HARMLESS,
    NO_TROUBLE,
    VERIFIED,
    is_answered,
    keeps_secrets,
    require,
)
from tests.simulation.opening import SLUG
from tests.simulation.precedence import candidates
from tests.simulation.receipts import SHOWN, shown_for


class Audit:
    def __init__(self, server, model, marks):
        self._server, self._model, self._marks = server, model, marks

    def log(self, struck):
        log = self._server.log
        for level, text in log:
            keeps_secrets(self._model, self._marks, text, "the log")
            require(level < logging.ERROR or struck, NO_TROUBLE, text)
        log.clear()

    def end_of_season(self, mails):
        """`mails` are those whose seals the record must agree with."""
        record = self.export()
        require(record["champion"], NO_TROUBLE, "the season has no champion")
        for letter in self._model.letters:
            if letter.answer_can_wait and letter.state == "handled":
                is_answered(self._model, letter)
        seals = {seal: str(mail) for mail in mails for seal in seals_in(mail.texts[0])}
        faults = verify(record, seals).faults
        require(not faults, VERIFIED, faults)

    def orders_in_force(self):
        with self._server.installation.read_only() as tx:
            season = find_league(tx, SLUG).season
            for entrant in season.entrants:
                orders = game_of(season).dump_orders(standing_orders(tx, entrant))
                found = self._marks.found_in(json.dumps(orders))
                due = candidates(self._model.orders[entrant.id])
                require(found in due, HARMLESS, f"{entrant.name} has {found}, and not {due}")
                shown = shown_for(self._model, entrant.id)
                require(found in shown, SHOWN, f"{entrant.name} has {found}, and was shown {shown}")

    def to_be_played(self):
        """The marks that the commissioner's export gives each entrant for the open round."""
        with self._server.installation.read_only() as tx:
            season = find_league(tx, SLUG).season
            orders = export_season(tx, season, private=True)["to_be_played"]
            names = season.names.items()
            return {key: self._marks.found_in(json.dumps(orders[name])) for key, name in names}

    def export(self):
        with self._server.installation.read_only() as tx:
            text = json.dumps(export_season(tx, find_league(tx, SLUG).season))
        keeps_secrets(self._model, self._marks, text, "the public export")
        return json.loads(text)

    def any_page(self, dice):
        with self._server.installation.read_only() as tx:
            found, path = contents(tx), []
            for name in (SLUG, "season-1"):
                found, path = found[name](), [*path, name]
            while not isinstance(found, Page | Download):
                path.append(dice.pick(list(found)))
                found = found[path[-1]]()
            is_page = isinstance(found, Page)
            page = render(found, View("/".join(path))) if is_page else json.dumps(found.content)
        keeps_secrets(self._model, self._marks, page, f"the page {'/'.join(path)}")
