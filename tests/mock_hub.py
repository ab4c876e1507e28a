"""A Hugging Face hub and a SOCKS5 proxy for it, both on loopback."""

import os
import select
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler
from socketserver import BaseRequestHandler, ThreadingTCPServer

from foreword.neural import manifest


@contextmanager
def serve_on_loopback(handler, **attributes):
    """Yield a running server, with `attributes` set on it for `handler`."""
    with ThreadingTCPServer(("127.0.0.1", 0), handler) as server:
        vars(server).update(attributes)
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class HubHandler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append((self.command, self.path, str(self.headers)))
        path = self.server.directory / self.path.rpartition("/")[2]
        if not path.is_file():
            self.send_error(404)
            return b""
        self.send_response(200)
        self.send_header("X-Repo-Commit", manifest.SIZES["small"].revision)
        self.send_header("ETag", f'"{manifest.compute_checksum(path)}"')
        self.send_header("Content-Length", str(path.stat().st_size))
        self.end_headers()
        return path.read_bytes()

    def do_GET(self):
        self.wfile.write(self.do_HEAD())


class SocksHandler(BaseRequestHandler):
    """Relays each connection to the server's `hub_address`, whatever address the client requests."""

    def handle(self):
        client = self.request
        client.recv(1024)
        client.sendall(b"\x05\x00")  # version 5, no authentication
        client.recv(1024)
        client.sendall(b"\x05\x00\x00\x01" + bytes(6))  # success, with an unspecified IPv4 address and port
        self.server.connection_count += 1
        with socket.create_connection(self.server.hub_address) as hub:
            while data := (source := select.select([client, hub], [], [])[0][0]).recv(65536):
                (hub if source is client else client).sendall(data)


@dataclass
class MockHub:
    address: tuple[str, int]
    requests: list[tuple[str, str, str]]  # method, path and headers

    @classmethod
    @contextmanager
    def serve(cls, directory):
        with serve_on_loopback(HubHandler, directory=directory, requests=[]) as server:
            yield cls(server.server_address, server.requests)

    def run_download(self, **variables):
        """Run `foreword download` against this hub. `variables` replace the inherited hub and proxy variables."""
        environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("HF_", "HUGGING")) and not name.lower().endswith("_proxy")
        }
        environment |= {"HF_ENDPOINT": f"http://127.0.0.1:{self.address[1]}", **variables}
        command = [sys.executable, "-m", "foreword.cli", "download"]
        return subprocess.run(command, env=environment, capture_output=True, text=True)
