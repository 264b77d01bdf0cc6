"""Invented names for players and teams."""

from collections.abc import Collection

from pbem.engine.dice import Dice

_GIVEN = """
    Agna Alf Arda Baldo Berra Bram Brisa Cael Cleg Corm Dagny Dob Drusk Edda Egil Elva Fenn Fitch
    Freya Gert Gilda Grub Gunnar Hask Hob Hulda Ilsa Ivo Jarl Jory Jutta Kesta Knut Krug Lode Lotte
    Lurk Mab Milo Morg Nessa Nils Nub Odo Orla Osk Petra Pike Quill Ragna Rolf Runa Sable Sigrid
    Skag Sten Tam Thora Tove Ulf Una Vex Vigga Wick Wyn Yara Yorick Zeb Zilla Zog
"""
_FRONTS = """
    Acorn Adder Ash Bacon Barley Beetle Black Bog Bramble Brass Cabbage Candle Chalk Clod Cobble
    Cold Copper Crow Damp Ditch Dung Ember Fallow Fen Flint Frost Gallow Goose Gravel Grim Gristle
    Hazel Hog Iron Kettle Lard Leather Maggot Mud Mutton Nettle Oak Onion Otter Pepper Pickle
    Pudding Rat Rook Rust Salt Slag Soot Stone Tallow Tar Thistle Thorn Thunder Toad Turnip
    Weevil Wolf Yew
"""
_BACKS = """
    back bane barrel beard belly biter bone boot bottom breath brow bucket burn cloak crook dale
    fang field fist foot gate grin gut hand heart heel helm hide hook horn jaw kin knee ladle lock
    mane mantle monger neck nose paw pate pot rib shank shin snout spoon spur thumb toe tooth tusk
    wart well whisker wick wood worth
"""
_VERSION_1 = (
    """
    Agna Bram Brisa Corm Dagny Dob Edda Fenn Gert Grub Hob Hulda Ivo Jory Kesta Krug Lode Mab Morg
    Nessa Nub Odo Orla Pike Quill Rolf Runa Sable Skag Tam Thora Ulf Una Vex Wick Wyn Yara Zeb
    """,
    "Ash Black Bog Brass Cold Crow Flint Grim Iron Mud Oak Rust Salt Slag Stone Thorn",
    "back boot brow fist foot gut hand helm hide jaw knee neck shin tooth",
)
_TOWNS = """
    Ashby Barrow Blackfen Bogside Brackwater Cinderford Coldharbour Crowmoor Dankwood Dregmouth
    Eelmarsh Flintwick Gallowgate Grimsdyke Hagstone Ironbridge Kettleby Mirefield Nettlebed
    Oxmire Pitchford Quarrytown Rookhaven Saltmarsh Slagdale Tanglewood Thornwick Wormholt
"""
_NICKNAMES = """
    Anvils Badgers Bruisers Buzzards Cleavers Crunchers Ferrets Gougers Grinders Hammers Howlers
    Jackals Mallets Manglers Maulers Ramblers Rascals Ruffians Stompers Thumpers Weasels Wreckers
"""


def player_name(dice: Dice, taken: Collection[str]) -> str:
    """A name that shares no first name, and neither half of a surname, with a team-mate's."""
    names = " ".join(f" {name} " for name in taken)

    def unused(words: str, before: str, after: str) -> str:
        every = words.split()
        return dice.pick([one for one in every if f"{before}{one}{after}" not in names] or every)

    return f"{unused(_GIVEN, ' ', ' ')} {unused(_FRONTS, ' ', '')}{unused(_BACKS, '', ' ')}"


def player_name_in_version_1(dice: Dice, taken: Collection[str]) -> str:
    """As seasons under the first rules name their rookies, whose names are sealed."""
    while True:
        given, front, back = (dice.pick(words.split()) for words in _VERSION_1)
        if (name := f"{given} {front}{back}") not in taken:
            return name


def team_name(dice: Dice) -> str:
    return f"{dice.pick(_TOWNS.split())} {dice.pick(_NICKNAMES.split())}"
