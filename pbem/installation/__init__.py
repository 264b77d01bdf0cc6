"""An installation's settings and secrets, and the transactions in which all work is done."""
