"""Blood Bowl orders in plain words."""
