"""The mail that a computer coach writes."""
