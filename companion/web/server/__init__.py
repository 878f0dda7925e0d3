"""Serves the dashboard to this computer, and to phones once they are invited."""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask

from companion.errors import BadInput
from companion.messages import explain
from companion.web.server.addresses import Address, local_addresses
from companion.web.server.certificate import certificate_for
from companion.web.server.invitation import Invitation, end_of_evening, load_invitation, save_invitation
from companion.web.server.listener import Listener, listen
from companion.web.server.visitors import Visitors

DEFAULT_PORT = 8642  # not 5000, which AirPlay holds on macOS
LOOPBACK = "127.0.0.1"
EVERY_ADDRESS = ("0.0.0.0", "::")
THIS_COMPUTER = (LOOPBACK, "localhost", "::1")
FOR_GUESTS = "companion.for_guests"  # in the WSGI environment of requests that came in by a phones' listener
CHECK_SECONDS = 3.0
FAREWELL_SECONDS = 60.0  # for which phones that were shut out are told so, before their ports close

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
        clock: Callable[[], float] = time.time,
    ) -> None:
        app.extensions["server"] = self
        self.host = host
        self.addresses = addresses
        self.clock = clock
        self.invited = False
        self.address: str | None = None  # where we listen for phones
        self.visitors = Visitors()
        self.on_new_link: Callable[[str], None] = lambda link: None  # when it changes with nobody asking
        self.quit: Callable[[], None] = lambda: None  # ends the program
        self._app = app
        self._folder = data_dir / "phones"
        self._wanted_port = DEFAULT_PORT if port is None else port
        self._by_flag = bool(host) and host not in THIS_COMPUTER
        self._own: Listener | None = None
        self._guests: Listener | None = None
        self._secure: Listener | None = None
        self._dismissed = 0.0
        self._lock = threading.RLock()
        self._stopping = threading.Event()
        self.invitation = load_invitation(self._folder / "invitation.json")

    def start(self) -> None:
        own = self.host if self.host and self.host in (*EVERY_ADDRESS, "::1") else LOOPBACK
        # Before any port opens: a phone that is turned away once has to scan the code again.
        self.invited = (self._by_flag or self.invitation.open) and self.clock() < self.invitation.until
        self._own = listen(self._app, own, self._wanted_port)
        try:
            if self._by_flag:
                self.invite()
            elif self.invited:
                self._invite_again()
        except BadInput:
            self.stop()
            raise
        threading.Thread(target=self._watch, name="invitation", daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()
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
        return self.invited and self.invitation.matches(secret, self.clock())

    def invite(self, address: str | None = None) -> None:
        """Opens to phones for this evening, on one network: the given one, the one chosen before, or the likeliest."""
        with self._lock:
            known = [candidate.ip for candidate in self.addresses()]
            chosen = next((ip for ip in (address, self.invitation.address) if ip in known), None)
            staying = self.address if self.invited and self.address in known else None
            target = self._given_address() or chosen or staying or next(iter(known), None)
            if target is None and self.host not in EVERY_ADDRESS:
                raise BadInput("web.no-network")
            invitation = self.invitation
            if self.clock() >= invitation.until:
                invitation, self.visitors = Invitation(until=end_of_evening(self.clock())), Visitors()
            # An invitation that only a flag asked for ends with this run.
            self._keep(replace(invitation, open=invitation.open or not self._by_flag, address=chosen))
            self._listen_on(target or LOOPBACK)
            self.invited = True

    def dismiss_phones(self) -> None:
        """Makes every link that was handed out worthless."""
        with self._lock:
            self.invited, self._dismissed, self.visitors = False, self.clock(), Visitors()
            self._keep(Invitation(address=self.invitation.address))

    def keep_up(self) -> None:
        """Ends the invitation with the night, and follows this computer to another address."""
        with self._lock:
            before = self.phone_link
            if not self.invited:
                if self.clock() - self._dismissed > FAREWELL_SECONDS:
                    self._close_to_phones()
            elif self.clock() < self.invitation.until:
                self._follow_network()
            elif self._by_flag:  # such a computer may have no screen to invite from
                self.invite()
            else:
                self.dismiss_phones()
            if (link := self.phone_link) and link != before:
                self.on_new_link(link)

    def _watch(self) -> None:
        while not self._stopping.wait(CHECK_SECONDS):
            with self._lock, suppress(BadInput, OSError):  # an address that is still being set up is tried again
                if not self._stopping.is_set():
                    self.keep_up()

    def _follow_network(self) -> None:
        """Never on to a VPN or a virtual machine's network: only the host can choose one of those."""
        known = self.addresses()
        if self._given_address() or any(address.ip == self.address for address in known):
            return
        usable = [address.ip for address in known if not address.virtual or address.ip == self.invitation.address]
        self._listen_on(next(iter(usable), LOOPBACK if self.host in EVERY_ADDRESS else None))

    def _invite_again(self) -> None:
        try:
            self.invite()
        except BadInput as error:  # the Wi-Fi may be off for now, and the game does not need it
            log.warning(explain(error))

    def _listen_on(self, address: str | None) -> None:
        if address != self.address:
            self._close_to_phones()
            if address:
                self._open_to_phones(address)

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

    def _guest_app(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        return self._app({**environ, FOR_GUESTS: True}, start_response)

    def _keep(self, invitation: Invitation) -> None:
        save_invitation(invitation, self._folder / "invitation.json")
        self.invitation = invitation

    def _link(self, scheme: str, listener: Listener | None) -> str | None:
        if not self.invited or self.address is None or listener is None:
            return None
        host = f"[{self.address}]" if ":" in self.address else self.address
        return f"{scheme}://{host}:{listener.port}/join/{self.invitation.secret}"
