"""Tools that need no installation: simulate, balance and verify."""
