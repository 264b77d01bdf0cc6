"""A league's life, from sign-up to its last round, and the commissioner's rulings."""
