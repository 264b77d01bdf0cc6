"""The manual's six strategies, and how any written for the classic numbers fits house rules."""

import re

from pbem.games.wrestleplanet.rules import Rules

APPEAL = "WHEN hand > 4: CROWD={}"
DIVE = "WHEN opponent prone AND stamina > 6: STYLE=dive FINISH=pin"
WEAPON = "WHEN grit > 0 AND opponent momentum < -5: STYLE=weapon"
RUN = "WHEN opponent hand < 2: STYLE=run"
PURCHASE = "WHEN momentum > 7 AND opponent hurt: FINISHER=buy MINMOMENTUM=-8"

NAMED = {
    "Defaults": "ALWAYS:",
    "Brawler": f"{APPEAL.format('big')}\n"
    "ALWAYS: MINSTAMINA=-10 MINMOMENTUM=-4 BLOCK=12 REST=0 FINISH=quick GRIT=rally",
    "Grinder": "ALWAYS: MINMOMENTUM=3 BLOCK=10 REST=0 FINISH=submit GRIT=steal",
    "Showman": f"{APPEAL.format('big')}\n"
    "ALWAYS: PAY=momentum MINSTAMINA=5 MINMOMENTUM=0 BLOCK=1 REST=3 FINISH=pin GRIT=rally",
    "Guard": "ALWAYS: PAY=momentum MINSTAMINA=5 MINMOMENTUM=4 BLOCK=1 REST=0 FINISH=pin GRIT=steal",
    "Outlaw": f"{PURCHASE}\n{DIVE}\nWHEN opponent momentum < -5: STYLE=weapon\n{RUN}\n"
    "ALWAYS: GRIT=steal MINMOMENTUM=0",
}

_FLOOR = re.compile(r"(MINSTAMINA|MINMOMENTUM|REST)=(-?\d+)")


def fitted(strategy: str, rules: Rules) -> str:
    """With each amount of Stamina or Momentum brought within what these rules allow."""

    def within(setting: re.Match[str]) -> str:
        allowed = rules.momentum_range if setting[1] == "MINMOMENTUM" else rules.stamina_range
        return f"{setting[1]}={max(allowed[0], min(int(setting[2]), allowed[-1]))}"

    return _FLOOR.sub(within, strategy)
