"""Every action, declared once for mail, the command line, the site and HELP.

To add one, put a function under `@action` in any module here. `registry.py` says how.
"""
