"""Whether the dashboard can listen, and whether phones can reach it."""

import secrets
import shutil
import subprocess
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from wsgiref.types import StartResponse, WSGIEnvironment

from companion.doctor.findings import Finding, Level, failure, fine, warning
from companion.errors import BadInput
from companion.messages import say
from companion.web.server import LOOPBACK
from companion.web.server.addresses import Address
from companion.web.server.listener import listen

PHONE_SECONDS = 90.0
UFW_SETTINGS = Path("/etc/ufw/ufw.conf")
# A question to the system's firewall, with the answer that means that phones may be turned away.
FIREWALLS = {
    "linux": (["firewall-cmd", "--state"], "running"),
    "macos": (["/usr/libexec/ApplicationFirewall/socketfilterfw", "--getglobalstate"], "enabled"),
    "windows": (["powershell", "-NoProfile", "-Command", "(Get-NetConnectionProfile).NetworkCategory"], "Public"),
}


@contextmanager
def trial_page(address: str, port: int) -> Iterator[tuple[int, str, threading.Event]]:
    """Serves one sentence under a secret path. Gives the port, the link, and an event that a visit sets."""
    path, visited = f"/{secrets.token_urlsafe(6)}", threading.Event()

    def page(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        found = environ["PATH_INFO"] == path
        start_response("200 OK" if found else "404 Not Found", [("Content-Type", "text/html; charset=utf-8")])
        if found:
            visited.set()
        return [f"<h1>{say('doctor.phone_page')}</h1>".encode() if found else b""]

    listener = listen(page, address, port)
    try:
        yield listener.port, f"http://{address}:{listener.port}{path}", visited
    finally:
        listener.stop()


def check_port(port: int) -> Iterator[Finding]:
    try:
        with trial_page(LOOPBACK, port) as (free, _, _):
            yield fine("port", port=free) if port in (0, free) else warning("port_taken", port=port, free=free)
    except BadInput as error:
        yield failure(Level.FAULT, error, "other_port")


def firewall_is_on(system: str) -> bool:
    command, sign = FIREWALLS[system]
    try:
        if system == "linux" and UFW_SETTINGS.exists() and b"ENABLED=yes" in UFW_SETTINGS.read_bytes():
            return True
        if shutil.which(command[0]) is None:
            return False
        answer = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=10, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return False
    return answer.returncode == 0 and sign in answer.stdout


def check_network(
    system: str, addresses: Sequence[Address], port: int, firewall: Callable[[str], bool] = firewall_is_on
) -> Iterator[Finding]:
    """Opens nothing to the network: only a phone can prove the way in, which is what `check_phone` is for."""
    if not addresses:
        yield warning("no_network", "join_wifi")
    elif addresses[0].virtual:
        yield warning("only_vpn", "join_wifi", adapter=addresses[0].adapter)
    elif firewall(system):
        yield warning("firewall", f"open_firewall_{system}", address=addresses[0].ip, port=port, secure=port + 1)
    else:
        yield fine("network", address=addresses[0].ip, adapter=addresses[0].adapter)


def check_phone(
    system: str, addresses: Sequence[Address], port: int, show: Callable[[str], None], seconds: float = PHONE_SECONDS
) -> Iterator[Finding]:
    """Has `show` put a link before the user, and waits for a phone to open it."""
    if not addresses:
        return
    try:
        with trial_page(addresses[0].ip, port) as (used, link, visited):
            show(link)
            # In steps, because on Windows Ctrl-C does not end a wait.
            if any(visited.wait(seconds / 300) for _ in range(300)):
                yield fine("phone_came")
            else:
                yield warning("no_phone_came", f"open_firewall_{system}", port=used, secure=used + 1)
    except BadInput as error:
        yield failure(Level.WARNING, error)
