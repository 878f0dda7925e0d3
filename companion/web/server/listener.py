"""One listening socket, served by Cheroot, in which a client that says nothing holds no thread."""

import logging
import os
import socket
import ssl
import threading
from http import HTTPStatus
from pathlib import Path
from typing import Any
from wsgiref.types import WSGIApplication

from cheroot import wsgi
from cheroot.server import HTTPConnection, HTTPRequest
from cheroot.ssl.builtin import BuiltinSSLAdapter

from companion.errors import BadInput

PORTS_TO_TRY = 30
LAST_PORT = 65535
THREADS = 12
IDLE_CONNECTIONS = 200  # twelve tabs of six connections each, with room to spare
MAX_HEADER_BYTES = 64 * 1024

log = logging.getLogger(__name__)


class DeferredTLS(BuiltinSSLAdapter):
    """Cheroot shakes hands on the thread that accepts; this leaves the handshake to `PatientConnection`."""

    def wrap(self, sock: socket.socket) -> tuple[ssl.SSLSocket, dict[str, str]]:
        wrapped = self.context.wrap_socket(sock, server_side=True, do_handshake_on_connect=False)
        return wrapped, {"wsgi.url_scheme": "https", "HTTPS": "on"}


class Request(HTTPRequest):
    def send_headers(self) -> None:
        if int(self.status[:3]) == HTTPStatus.FORBIDDEN:
            # To keep the connection, Cheroot would first read the stranger's whole upload.
            self.close_connection = True
        super().send_headers()


class PatientConnection(HTTPConnection):
    """Takes a handshake as far as the bytes that have arrived, then goes back to wait with the idle connections."""

    RequestHandlerClass = Request
    shaken = False

    def communicate(self) -> bool:
        if self.shaken or not isinstance(self.socket, ssl.SSLSocket):
            return bool(super().communicate())
        self.socket.setblocking(False)
        try:
            self.socket.do_handshake()
        except (ssl.SSLWantReadError, ssl.SSLWantWriteError):
            return True
        except OSError:  # every phone hangs up once, to show its certificate warning
            return False
        finally:
            self.socket.settimeout(self.server.timeout)
        self.shaken = True
        return True


class Listener(wsgi.Server):
    ConnectionClass = PatientConnection
    keep_alive_conn_limit = IDLE_CONNECTIONS
    max_request_header_size = MAX_HEADER_BYTES
    expiration_interval = 0.2  # also how long stopping takes

    @property
    def port(self) -> int:
        return int(self.bind_addr[1])

    def process_conn(self, conn: Any) -> None:
        if conn.last_used is None:  # just accepted: browsers open spare connections and leave them silent
            self.put_conn(conn)
        else:
            super().process_conn(conn)

    def error_log(self, msg: str = "", level: int = logging.INFO, traceback: bool = False) -> None:
        # Phones drop connections all evening, which Cheroot reports as warnings.
        log.log(level if level >= logging.ERROR else logging.DEBUG, msg, exc_info=traceback)


def listen(app: WSGIApplication, host: str, port: int, certificate: Path | None = None) -> Listener:
    """Serves on `port`, or on the next free one. Port 0 leaves the choice to the system."""
    os.environ.pop("LISTEN_PID", None)  # Cheroot would take descriptor 3 for a socket that systemd has passed on
    cause: Exception = ValueError(f"0..{LAST_PORT}")
    for candidate in range(max(port, 0), min(port + PORTS_TO_TRY, LAST_PORT + 1) if port else 1):
        listener = Listener((host, candidate), app, THREADS, server_name="Table Companion", shutdown_timeout=1)
        listener.request_queue_size = IDLE_CONNECTIONS
        if certificate:
            listener.ssl_adapter = DeferredTLS(str(certificate), str(certificate))
        try:
            listener.prepare()
        except (OSError, ValueError) as error:
            cause = error
        else:
            threading.Thread(target=listener.serve, name=f"listener {listener.port}", daemon=True).start()
            return listener
    raise BadInput("web.cannot-listen", host=host, port=port, cause=str(cause).rpartition(": ")[2].rstrip(")"))
