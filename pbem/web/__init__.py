"""The web site, live or as static files."""
