"""Lines under a PRESS or PROMO, model-labelled as instructions or as trash talk."""

from functools import cache

import pytest

from pbem.engine.catalogue import find_game, installed_games
from pbem.engine.game import Game
from pbem.templating.guide import guide_to

INSTRUCTIONS_IN_ANY_GAME = """\
same orders as last week
PS bench number 7
P.S. keep everything else as it is
Same again please
No changes this week
Use my old strategy
Please ignore my last mail
Don't change anything for the next round
If I'm behind, throw everything at them"""

TALK_IN_ANY_GAME = """\
Nobody can stop us.
We will kill you all on Friday!
You'll tap to my submission like the rest.
Your career ends on Friday.
See you in the final, losers.
Go home and cry to your mother.
Keep talking, it's all you're good for.
And another thing: you smell.
But enough about me.
I am the greatest of all time!
Three wins in a row and counting.
The crowd came to see a champion.
Good luck to everyone this season.
Bring it on!
Sent from my iPhone"""

WRESTLING_INSTRUCTIONS = """\
Also go for the submission this time
and go for the pin early
Oh, and tag out if he gets tired
Don't cheat against Big Ben
I'd like to save the finisher for the end
be more aggressive"""

WRESTLING_TALK = """\
When the bell rings, you are finished.
Nobody kicks out of my finisher.
That belt is coming home with me.
I have pinned better men than that in my sleep.
He cheated and the whole world saw it."""

INSTRUCTIONS = {
    "bloodbowl": """\
and blitz if we're ahead
but use Gauntlet against Kettleby
Wasp and Stop
Target their number 7
We'll play Spiral in game 2
Switch to Kill when losing
put 12 at the front
Trap for the second game
Can you start Nessa instead of Hob?
My lineup stays
I think we should go with Spiral
Make sure Gert is on the field
Leave Nessa out, she's injured
Could we have 14 kicking?
Thinking Wasp for both
but not if they field the troll
We will crush them. Also, charge from the kick-off.
Score 1-0 OFF=Wsap""",
    "bodyslam": f"""{WRESTLING_INSTRUCTIONS}
work his leg
he should stay in the ring
but nothing illegal
Have him climb the cage when he can
and raise my strength
Lead with the Dropkick
No weapons this week
Manager should distract the ref if I'm hurt""",
    "shockwave": f"""{WRESTLING_INSTRUCTIONS}
and save Never Surrender for the end
Play Bring the Pain first
Nullify his heat cards
Sam can just do the usual
Try to finish him quickly
keep Seize until he's stunned
Turn It On when stunned
discard the physical cards""",
    "wrestleplanet": f"""{WRESTLING_INSTRUCTIONS}
pay with momentum
and keep the grit for pins
Dive whenever he is prone
Block everything
Dolly needs to conserve stamina
btw no crowd appeals
hold back the d12s""",
}
TALK = {
    "bloodbowl": """\
Your defense is a joke.
That wasn't a blitz, it was a stroll.
Stop crying about your dead goblin.
The Rotters are in charge now.
Kettleby walked right into our trap.
Wasps have more sting than that lot.
We won 3-0 and it wasn't close.
Our ogre sends his regards.""",
    "bodyslam": f"""{WRESTLING_TALK}
I'll break your leg and then your heart.
One Moonsault and the lights go out.
No cage can hold me!""",
    "shockwave": f"""{WRESTLING_TALK}
I never surrender, and I never forget.
Can't take the heat? Get out of my ring.
The whole arena was stunned.""",
    "wrestleplanet": f"""{WRESTLING_TALK}
You can run, but you can't hide.
The momentum is all mine.
I have more grit than a gravel pit.""",
}


@cache
def game_called(key):
    return find_game(key).from_preset()


@pytest.mark.parametrize("key", installed_games())
def test_instructions_are_held_back(key):
    lines = [INSTRUCTIONS_IN_ANY_GAME, INSTRUCTIONS.get(key, ""), guide_to(game_called(key)).orders]
    lines = filter(None, "\n".join(lines).splitlines())
    assert [line for line in lines if not game_called(key).might_be_order(line)] == []


@pytest.mark.parametrize("key", installed_games())
def test_trash_talk_is_not(key):
    lines = f"{TALK_IN_ANY_GAME}\n{TALK.get(key, '')}".splitlines()
    assert [line for line in lines if game_called(key).might_be_order(line)] == []


def test_a_game_that_lists_no_words_has_those_of_its_computer_coaches():
    game = type("PlugIn", (find_game("bloodbowl"),), {"order_words": Game.order_words})
    plug_in = game(game_called("bloodbowl").rules)
    assert plug_in.might_be_order("Stop for the first game")
    assert not plug_in.might_be_order("Sunshine for the first game")
