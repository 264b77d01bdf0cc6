"""The two addresses that are for a monitor. No league can take their names."""

from flask import Flask, Response, abort

from pbem.service.office import Office
from pbem.service.running.health import what_is_stuck
from pbem.service.running.metrics import metrics_text
from pbem.service.running.pulse import Pulse


def add_monitoring(app: Flask, office: Office, pulse: Pulse | None) -> None:
    @app.get("/healthz")
    def healthz() -> Response:
        stuck = what_is_stuck(office, pulse)
        reasons = "".join(f"{part}: {how}\n" for part, how in stuck.items())
        return Response(reasons or "ok\n", 503 if stuck else 200, mimetype="text/plain")

    @app.get("/metrics")
    def metrics() -> Response:
        if not office.settings.metrics:
            abort(404)
        return Response(metrics_text(office, pulse), mimetype="text/plain; version=0.0.4")
