"""Keeping the server going: its ticks, and its watch on itself."""
