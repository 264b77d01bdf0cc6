"""What a computer coach calls its wrestlers, managers and finishers."""

NICKNAMES = (
    *("Anvil", "Bulldozer", "Cyclone", "Deacon", "Foghorn", "Gravel", "Hacksmith", "Jackknife"),
    *("Kodiak", "Lockjaw", "Midnight", "Nitro", "Outlaw", "Pistol", "Quarry", "Rampart"),
    *("Sledge", "Tundra", "Velvet", "Wildfire", "Duchess", "Baron", "Captain", "Doc"),
    *("Airmail", "Blizzard", "Cannon", "Dynamo", "Ember", "Flint", "Gator", "Hammer"),
    *("Iceberg", "Jinx", "Karma", "Lucky", "Mammoth", "Neon", "Onyx", "Piston"),
    *("Rattler", "Saint", "Tempest", "Vandal", "Whiskey", "Zephyr", "Bishop", "Cobalt"),
    *("Domino", "Falcon", "Goblet", "Havoc", "Ivory", "Juniper", "Knuckles", "Monsoon"),
)
SURNAMES = (
    *("Abara", "Brandt", "Castellan", "Drummond", "Eskola", "Farrow", "Gallo", "Haldane"),
    *("Ibarra", "Jessop", "Kowal", "Lindqvist", "Marchetti", "Novak", "Okoro", "Pruitt"),
    *("Quill", "Rourke", "Sandoval", "Takeda", "Ulrich", "Voss", "Whitlock", "Yarrow"),
    *("Ashdown", "Bellamy", "Crowe", "Delacroix", "Ekwueme", "Fontaine", "Grady", "Hollis"),
    *("Iversen", "Jarvik", "Kessler", "Lomax", "Mbeki", "Nakagawa", "Ostrow", "Pappas"),
    *("Radke", "Sokolov", "Thorne", "Umana", "Vance", "Wojcik", "Xavier", "Zamora"),
    *("Amari", "Boone", "Corrigan", "Dufresne", "Espinoza", "Finnegan", "Gustavo", "Huxley"),
)
MANAGERS = ("Slick Eddie", "Madame Orlov", "Counsellor Finch", "Two-Phones Tully", "Aunt Vera")
FINISHERS = (
    *("Last Orders", "Closing Time", "Final Notice", "Lights Out", "Early Night", "Bad News"),
    *("Eviction Day", "Short Goodbye", "Hard Landing", "Full Stop", "Overdraft", "Curfew"),
)
