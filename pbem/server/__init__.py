"""What keeps an installation going: the tick, workers, polling, health, doctor and backups."""
