"""The live site as a WSGI application: its routes, error pages and response headers."""

import logging
import traceback

from flask import Flask, Response, request
from sqlalchemy.exc import OperationalError
from werkzeug.exceptions import HTTPException

from pbem.installation.transactions import Installation
from pbem.server.heartbeat import Heartbeat
from pbem.web.pages.tree import Page
from pbem.web.rendering import POLICY, render
from pbem.web.routes import Later, Routes
from pbem.web.visit import here, is_from_here

log = logging.getLogger(__name__)

LARGEST_REQUEST = 256 * 1024  # bytes

_HEADERS = {
    "Content-Security-Policy": f"{POLICY}; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_ERRORS = {
    400: (
        "That form is out of date",
        "Nothing was changed. Reload its page, with cookies allowed.",
    ),
    403: ("This page needs your link", "A link opens its owner's pages, and lasts a day."),
    404: ("No such page", "Check the address. A private league opens only with your link."),
    413: ("That was too much to send", "Nothing was changed. Go back, and send less."),
    429: ("Too many requests", "Try again in ten minutes, or send the word LINK by mail."),
    500: ("Something broke", "The fault is ours. Everything can still be done by mail."),
    503: ("The database can't be used just now", "Try again in a minute."),
}


def create_app(
    installation: Installation, later: Later, heartbeat: Heartbeat | None = None
) -> Flask:
    app = Flask(__name__, static_folder=None, template_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_REQUEST
    app.url_map.merge_slashes = False  # its redirect would name the host behind a proxy
    Routes(installation, later, heartbeat).add_to(app)
    app.register_error_handler(Exception, _error_page)
    app.after_request(_with_headers)
    return app


def log_fault(doing: str, fault: BaseException) -> None:
    """Logs a fault's kind and place, and not its words, which might quote orders or a token."""
    place = "".join(traceback.format_tb(fault.__traceback__))
    log.error("%s failed with a %s\n%s", doing, type(fault).__name__, place)


def _error_page(fault: Exception) -> Response:
    if isinstance(fault, HTTPException):
        status = fault.code or 500
    else:
        status = 503 if isinstance(fault, OperationalError) else 500
        log_fault(f"The site's {request.endpoint}", fault)
    title, advice = _ERRORS.get(status, _ERRORS[404])
    typed = request.form.get("orders", "") if status != 413 and is_from_here() else ""
    facts = {"advice": advice, "needs_link": status in (403, 404), "typed": typed}
    return Response(render(Page("error", title, facts=facts), here()), status)


def _with_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response
