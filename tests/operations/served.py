"""`pbem serve` as a process of its own, and what it logs."""

import signal
import subprocess
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

from tests.operations.rig import PBEM, wait_for


class Served:
    def __init__(self, home, now, log_file):
        self._log_file = log_file
        with log_file.open("wb") as log:
            command = [*PBEM, "--home", home, "--now", now.isoformat(), "serve"]
            self.process = subprocess.Popen(command, stdout=log, stderr=log)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    @property
    def log(self):
        return self._log_file.read_text()

    def wait_to_log(self, words):
        wait_for(lambda: words in self.log or self.process.poll() is not None)
        assert words in self.log

    def stop(self, how=signal.SIGTERM):
        """Returns its log."""
        self.process.send_signal(how)
        assert self.process.wait(60) == 0 and "Stopped" in self.log.splitlines()[-1]
        return self.log


def visit(url):
    """The status and the text."""
    try:
        answer = build_opener(ProxyHandler({})).open(url, timeout=60)
    except HTTPError as refusal:
        answer = refusal
    with answer:
        return answer.status, answer.read().decode()
