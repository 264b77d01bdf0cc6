"""A league's life: sign-ups, orders, rounds, rulings and seals. Nothing here writes mail."""
