"""The balance lab: plans against plans and builds against builds, with no installation."""
