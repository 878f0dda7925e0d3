"""One listening socket, served by Uvicorn, in which a client that says nothing holds no thread."""

import asyncio
import logging
import socket
import threading
from contextvars import Context
from pathlib import Path
from typing import Any
from wsgiref.types import WSGIApplication

import uvicorn
from a2wsgi import WSGIMiddleware

from companion.errors import BadInput

PORTS_TO_TRY = 30
LAST_PORT = 65535
THREADS = 12
UPLOAD_SILENCE_SECONDS = 10.0

logging.getLogger("uvicorn.error").disabled = True  # it reports phones that drop out; Flask reports our own faults


class Listener:
    def __init__(self, app: WSGIApplication, bound: socket.socket, certificate: Path | None) -> None:
        bound.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer's last part waits 40 ms
        self.port: int = bound.getsockname()[1]
        self._threaded_app = WSGIMiddleware(app, THREADS)  # type: ignore[arg-type]
        config = uvicorn.Config(
            self._handle,
            interface="asgi3",
            loop="asyncio:SelectorEventLoop",  # Windows' default loop prints a traceback for each dropped connection
            http="h11",
            ws="none",
            lifespan="off",
            ssl_certfile=certificate,
            proxy_headers=False,  # the host is known by the address that a request really comes from
            log_config=None,
            access_log=False,
            timeout_graceful_shutdown=1,
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([bound],), name="listener", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._server.should_exit = True
        self._thread.join()

    async def _handle(self, scope: Any, receive: Any, send: Any) -> None:
        async def receive_in_time() -> Any:
            try:
                return await asyncio.wait_for(receive(), UPLOAD_SILENCE_SECONDS)
            except TimeoutError:  # a phone that leaves the Wi-Fi in mid-upload would hold its thread for good
                return {"type": "http.disconnect"}

        # After an upload, asyncio gives that request's context to the connection's later ones, with Flask's `g` in it.
        await asyncio.create_task(self._threaded_app(scope, receive_in_time, send), context=Context())


def listen(app: WSGIApplication, host: str, port: int, certificate: Path | None = None) -> Listener:
    """Serves on `port`, or on the next free one. Port 0 leaves the choice to the system."""
    family, cause = socket.AF_INET6 if ":" in host else socket.AF_INET, f"0..{LAST_PORT}"
    for candidate in range(max(port, 0), min(port + PORTS_TO_TRY, LAST_PORT + 1) if port else 1):
        try:
            bound = socket.create_server((host, candidate), family=family, dualstack_ipv6=host == "::")
        except (OSError, ValueError, TypeError) as error:
            cause = str(getattr(error, "strerror", error))
        else:
            return Listener(app, bound, certificate)
    raise BadInput("web.cannot-listen", host=host, port=port, cause=cause)
