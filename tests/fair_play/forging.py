"""Changes to an export, and what `pbem verify` says of them."""

import copy
import json

from pbem.engine.catalogue import find_game
from pbem.engine.reading import listed
from pbem.seasons.digests import digest_of
from tests.world import run_pbem


def run_verify(folder, export, *mail):
    file = folder / "checked.json"
    file.write_text(json.dumps(export))
    return run_pbem("verify", file, *mail)


def rounds_of(export):
    return [entry for entry in export["record"] if entry["kind"] == "round"]


def title_of(round_number, match):
    sides = " v ".join(map(listed, match["sides"]))
    return f"Round {round_number}, match {match.get('number', 1)} ({sides})"


def resealed(export):
    """As by a forger who knows the format."""
    digest = export["seed"]
    for entry in export["record"]:
        for match in entry.get("matches", ()):
            match["digest"] = digest_of(match, entry["salt"])
        digest = entry["digest"] = digest_of(entry, digest)
    return export | {"commitment": export["record"][0]["digest"]}


def assert_verifies_until_changed(demo):
    """`demo` is the folder that one has left."""
    export = json.loads((demo / "export.json").read_text())
    status, printed = run_pbem("verify", demo / "export.json", *demo.glob("mail/ada@*"))
    seals = len(export["record"])
    assert status == 0, printed
    assert f"The mail agrees: {seals} seals, the commitment among them" in printed

    score, order, seed = (copy.deepcopy(export) for _ in range(3))
    first = rounds_of(score)[0]["matches"][0]
    first["score"], first["winner"] = [0, 9], 0 if first["winner"] else 1
    game = find_game(export["game"]).from_preset()
    orders = rounds_of(order)[0]["matches"][0]["orders"]
    orders[next(iter(orders))] = game.dump_orders(game.default_orders())
    seed["seed"] = "another"
    for forged, named in [(resealed(score), first), (order, first), (seed, None)]:
        status, printed = run_verify(demo, forged)
        assert status == 1, printed
        assert (title_of(1, named) if named else "Round 1, match ") in printed
