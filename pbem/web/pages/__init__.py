"""The site's pages as data. Nothing here knows HTTP."""
