"""A line to a real server on loopback, which can go dead, be cut, or change what is said."""

import select
import socket
import socketserver
import threading
from contextlib import suppress

from tests.operations.relay import HOST


class Wire(socketserver.ThreadingTCPServer):
    def __init__(self, port):
        super().__init__((HOST, 0), _Call)
        self.far_port, self.port = port, self.server_address[1]
        self.asked = []  # all that callers have said
        self.calls = set()
        self.hang_at = None  # once a caller says this, it hears nothing more; b"" for at once
        self.cut_at = None  # once the server says this, the line is cut there
        self.reword = lambda answer: answer
        self.hangs = self.cuts = 0

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01]).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.cut()
        self.server_close()

    def cut(self):
        for line in list(self.calls):
            with suppress(OSError):
                line.shutdown(socket.SHUT_RDWR)

    def times_asked(self, words):
        return sum(words in said for said in self.asked)


class _Call(socketserver.BaseRequestHandler):
    def handle(self):
        self.server.calls.add(self.request)
        with suppress(OSError), socket.create_connection((HOST, self.server.far_port)) as far:
            for line in (self.request, far):
                line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._carry(self.server, self.request, far)
        self.server.calls.discard(self.request)

    def _carry(self, wire, near, far):
        said = b""
        while wire.hang_at is None or wire.hang_at not in said:
            far.sendall(said)
            speaker, said = select.select([near, far], [], [])[0][0], b""
            if not (heard := speaker.recv(65_536)):
                return
            if speaker is near:
                wire.asked.append(said := heard)
            elif wire.cut_at and wire.cut_at in heard:
                near.sendall(heard.partition(wire.cut_at)[0])
                wire.cuts += 1
                return
            else:
                near.sendall(wire.reword(heard))
        wire.hangs += 1
        while near.recv(65_536):
            pass
