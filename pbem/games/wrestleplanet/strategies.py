"""The manual's strategies, and how any written for the classic numbers fits house rules."""

import re

from pbem.games.wrestleplanet.rules import Rules

APPEAL = "WHEN hand > 4: CROWD={}"
DIVE = "WHEN opponent prone AND stamina > 6: STYLE=dive FINISH=pin"
WEAPON = "WHEN grit > 0 AND opponent momentum < -5: STYLE=weapon"
RUN = "WHEN opponent hand < 2: STYLE=run"
PURCHASE = "WHEN momentum > 7 AND opponent hurt: FINISHER=buy MINMOMENTUM=-8"

SAMPLES = {
    "Brawler": f"{APPEAL.format('big')}\nWHEN stamina > 10: BLOCK=never\n"
    "ALWAYS: MINSTAMINA=-10 MINMOMENTUM=-8 BLOCK=7 REST=0 FINISH=pin FINISHER=buy GRIT=rally "
    "MAX=momentum DOWN=crawl WORK=head PROTECT=legs",
    "Grinder": f"{APPEAL.format('big')}\nWHEN stamina > 10: STYLE=run\n"
    "ALWAYS: MINSTAMINA=3 MINMOMENTUM=8 BLOCK=3 REST=-3 FINISH=submit FINISHER=no GRIT=steal "
    "DOWN=crawl WORK=legs PROTECT=head",
    "Showman": f"{APPEAL.format('big')}\nWHEN stamina > 10: STYLE=run\n"
    "ALWAYS: STYLE=dive MINSTAMINA=-9 MINMOMENTUM=-4 BLOCK=15 REST=-5 FINISH=quick GRIT=rally "
    "MAX=momentum DOWN=crawl WORK=head",
    "Guard": f"{APPEAL.format('big')}\nWHEN stamina > 10: PAY=stamina BLOCK=never\n"
    "ALWAYS: PAY=momentum MINSTAMINA=5 MINMOMENTUM=7 BLOCK=4 REST=0 GRIT=steal DOWN=crawl "
    "PROTECT=head",
    "Outlaw": f"{APPEAL.format('big')}\n{DIVE}\n{WEAPON}\n"
    "ALWAYS: MINSTAMINA=7 MINMOMENTUM=-8 BLOCK=3 REST=0 FINISHER=buy GRIT=steal DOWN=crawl "
    "WORK=legs PROTECT=legs",
}
NAMED = {"Defaults": "ALWAYS:", **SAMPLES}

_AREA = re.compile(r" (WORK|PROTECT)=\w+")
_FLOOR = re.compile(r"(MINSTAMINA|MINMOMENTUM|REST)=(-?\d+)")


def fitted(strategy: str, rules: Rules) -> str:
    """With each amount brought within what these rules allow, and only the keys that they have."""

    def within(setting: re.Match[str]) -> str:
        allowed = rules.momentum_range if setting[1] == "MINMOMENTUM" else rules.stamina_range
        return f"{setting[1]}={max(allowed[0], min(int(setting[2]), allowed[-1]))}"

    return _FLOOR.sub(within, strategy if rules.attacks.protected else _AREA.sub("", strategy))
