"""Reads orders in a coach's own words.

    lines → sentences of tagged words → what is meant now → phrases → instructions → edited rules
            words.py                    mood.py             phrases.py  instructions.py  rulebook.py

`reader.py` takes those steps. A game gives its words as data, and its phrases as a `Dialect`.
"""
