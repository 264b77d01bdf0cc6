"""Reads orders in a coach's own words.

`reader.py` takes a mail through these steps:

    sentences.py, lexicon.py   lines → sentences of tagged words
    references.py              "sorry, I mean 7" and "play it" → the words that they stand for
    mood.py                    sets aside questions, stories, hearsay and plans for later
    phrases.py                 the game's grammar finds conditions, scopes and moves
    clauses.py                 what each clause asks for and what it rejects
    instructions.py            clauses → instructions, each with its conditions
    settings.py                the keys and values of each instruction
    discourse.py               headings, second thoughts and "instead", across sentences
    hints.py                   a guess at a change to one rule, from all that the mail mentions
    rulebook.py, values.py     instructions → edited rules
    certainty.py               whether to take the result at once, propose it or let it go

A game gives its words as data, and its phrases as a `Dialect`.
"""
