"""The two addresses that are for a monitor. No league can take their names."""

from flask import Flask, Response, abort

from pbem.installation.transactions import Installation
from pbem.server.health import what_is_stuck
from pbem.server.heartbeat import Heartbeat
from pbem.server.metrics import metrics_text


def add_monitoring(app: Flask, installation: Installation, heartbeat: Heartbeat | None) -> None:
    @app.get("/healthz")
    def healthz() -> Response:
        stuck = what_is_stuck(installation, heartbeat)
        reasons = "".join(f"{part}: {how}\n" for part, how in stuck.items())
        return Response(reasons or "ok\n", 503 if stuck else 200, mimetype="text/plain")

    @app.get("/metrics")
    def metrics() -> Response:
        if not installation.settings.metrics:
            abort(404)
        return Response(metrics_text(installation, heartbeat), mimetype="text/plain; version=0.0.4")
