"""An installation's home: its settings, its secrets and its backups."""
