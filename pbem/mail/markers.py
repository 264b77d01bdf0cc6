"""The lines around every mail that we send, by which we know our own words when they come back."""

OPENING = "~~ Reply above this line ~~"
CLOSING = "~~ End of league mail ~~"
ABOVE_ORDERS = "Your orders, to copy and edit:"  # the only lines of ours that are real orders
