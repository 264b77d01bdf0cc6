"""The way a mail goes: in by a door, through the inbox, and out again."""
