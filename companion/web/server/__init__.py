"""Serves the dashboard to this computer, and to phones once they are invited."""

import logging
import threading
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask

from companion.errors import BadInput
from companion.messages import explain
from companion.web.server.addresses import Address, local_addresses
from companion.web.server.certificate import certificate_for
from companion.web.server.invitation import Invitation, load_invitation, save_invitation
from companion.web.server.listener import Listener, listen

DEFAULT_PORT = 8642  # not 5000, which AirPlay holds on macOS
LOOPBACK = "127.0.0.1"
EVERY_ADDRESS = ("0.0.0.0", "::")
THIS_COMPUTER = (LOOPBACK, "localhost", "::1")
FOR_GUESTS = "companion.for_guests"  # in the WSGI environment of requests that came in by a phones' listener

log = logging.getLogger(__name__)


class Server:
    """Up to three listeners: HTTP for this computer, HTTP for phones, and HTTPS for a phone that is the camera."""

    def __init__(
        self,
        app: Flask,
        data_dir: Path,
        host: str | None = None,
        port: int | None = None,
        addresses: Callable[[], list[Address]] = local_addresses,
    ) -> None:
        app.extensions["server"] = self
        self.host = host
        self.addresses = addresses
        self.address: str | None = None  # where phones reach us; None while they cannot
        self.visitors: dict[str, float] = {}  # when each phone was last heard from, by its address
        self._app = app
        self._folder = data_dir / "phones"
        self._wanted_port = DEFAULT_PORT if port is None else port
        self._own: Listener | None = None
        self._guests: Listener | None = None
        self._secure: Listener | None = None
        self._lock = threading.Lock()
        self.invitation = load_invitation(self._folder / "invitation.json")

    def start(self) -> None:
        own = self.host if self.host and self.host in (*EVERY_ADDRESS, "::1") else LOOPBACK
        self._own = listen(self._app, own, self._wanted_port)
        try:
            if self.host and self.host not in THIS_COMPUTER:
                self.invite()
            elif self.invitation.open:
                self._invite_again()
        except BadInput:
            self.stop()
            raise

    def stop(self) -> None:
        with self._lock:
            self._close_to_phones()
            if self._own:
                self._own.stop()

    @property
    def url(self) -> str:
        assert self._own, "not started"
        return f"http://{'[::1]' if self.host == '::1' else LOOPBACK}:{self._own.port}/"

    @property
    def phone_link(self) -> str | None:
        return self._link("http", self._guests or self._own)

    @property
    def camera_link(self) -> str | None:
        link = self._link("https", self._secure)
        return link and f"{link}/camera"

    def admits(self, secret: str) -> bool:
        return self.address is not None and self.invitation.matches(secret)

    def invite(self, address: str | None = None) -> None:
        """Opens to phones on one network: the given one, the one chosen before, or the likeliest."""
        with self._lock:
            known = [candidate.ip for candidate in self.addresses()]
            chosen = next((ip for ip in (address, self.invitation.address) if ip in known), None)
            target = self._given_address() or chosen or next(iter(known), None)
            if target is None and self.host not in EVERY_ADDRESS:
                raise BadInput("web.no-network")
            # An invitation that only a flag asked for ends with this run.
            by_flag = self.host is not None and self.host not in THIS_COMPUTER
            self._keep(replace(self.invitation, open=self.invitation.open or not by_flag, address=chosen))
            if (target or LOOPBACK) != self.address:
                self._close_to_phones()
                self._open_to_phones(target or LOOPBACK)

    def dismiss_phones(self) -> None:
        """Stops listening for phones, and makes every link that was handed out worthless."""
        with self._lock:
            self._close_to_phones()
            self._keep(Invitation())

    def _invite_again(self) -> None:
        try:
            self.invite()
        except BadInput as error:  # the Wi-Fi may be off tonight, and the game does not need it
            log.warning(explain(error))

    def _given_address(self) -> str | None:
        return None if self.host in EVERY_ADDRESS + THIS_COMPUTER else self.host

    def _open_to_phones(self, address: str) -> None:
        assert self._own, "not started"
        everywhere = self.host if self.host in EVERY_ADDRESS else None
        certificate = certificate_for(address, self._folder / "certificate.pem")
        if not everywhere:
            self._guests = listen(self._guest_app, address, self._own.port)
        self._secure = listen(self._guest_app, everywhere or address, self._own.port + 1, certificate)
        self.address = address

    def _close_to_phones(self) -> None:
        for listener in (self._guests, self._secure):
            if listener:
                listener.stop()
        self._guests = self._secure = self.address = None
        self.visitors.clear()

    def _guest_app(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        return self._app({**environ, FOR_GUESTS: True}, start_response)

    def _keep(self, invitation: Invitation) -> None:
        save_invitation(invitation, self._folder / "invitation.json")
        self.invitation = invitation

    def _link(self, scheme: str, listener: Listener | None) -> str | None:
        if self.address is None or listener is None:
            return None
        host = f"[{self.address}]" if ":" in self.address else self.address
        return f"{scheme}://{host}:{listener.port}/join/{self.invitation.secret}"
