"""Dice that anyone can check. `docs/fair-play.md` gives the format, and what it proves.

the server    sealing writes each season's record, and notices puts its seals into mail
anyone        verifying reads the entries, has replay play them again, and reads saved_mail
both          digests
"""
