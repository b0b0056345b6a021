# SPDX-License-Identifier: GPL-2.0-or-later
"""Jobs that talk to themselves over loopback: http, exchange or paced."""

import socket
import sys
import threading
import time
from collections.abc import Callable
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer

RUN_SEC = 3
BLOCK = bytes(1 << 16)


class Download(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.send_response(200)
        self.end_headers()
        self.wfile.write(BLOCK * 64)


def http() -> Callable[[], object]:
    server = HTTPServer(("127.0.0.1", 0), Download)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    client = HTTPConnection("127.0.0.1", server.server_port)

    def fetch() -> None:
        client.request("GET", "/")
        client.getresponse().read()

    return fetch


def exchange(pause_sec: float) -> Callable[[], object]:
    listener = socket.create_server(("127.0.0.1", 0))
    near = socket.create_connection(listener.getsockname())
    far = listener.accept()[0]

    def echo() -> None:
        while data := far.recv(len(BLOCK), socket.MSG_WAITALL):
            far.sendall(data)

    def trip() -> None:
        near.sendall(BLOCK)
        near.recv(len(BLOCK), socket.MSG_WAITALL)
        time.sleep(pause_sec)

    threading.Thread(target=echo, daemon=True).start()
    return trip


if __name__ == "__main__":
    kind = sys.argv[1]
    step = http() if kind == "http" else exchange(0.002 if kind == "paced" else 0)
    end = time.monotonic() + RUN_SEC
    while time.monotonic() < end:
        step()
