"""The secret in the QR code, and whether phones are invited. Both outlast a restart, but not the night."""

import json
import secrets
from dataclasses import asdict, dataclass, field
from datetime import datetime, timedelta
from pathlib import Path

from companion.web.server.private_files import write_private

INVITATION_FORMAT = 2
SECRET_BYTES = 16
NIGHT_ENDS = 5  # o'clock
SHORTEST = timedelta(hours=6)


@dataclass(frozen=True)
class Invitation:
    open: bool = False
    secret: str = field(default_factory=lambda: secrets.token_urlsafe(SECRET_BYTES), repr=False)
    address: str | None = None  # the host's own choice among several networks
    until: float = 0.0  # seconds since 1970

    def matches(self, offered: str, now: float) -> bool:
        return now < self.until and secrets.compare_digest(offered.encode(errors="replace"), self.secret.encode())


def end_of_evening(now: float) -> float:
    time = datetime.fromtimestamp(now)
    morning = time.replace(hour=NIGHT_ENDS, minute=0, second=0, microsecond=0)
    return max(morning + timedelta(days=morning <= time), time + SHORTEST).timestamp()


def load_invitation(path: Path) -> Invitation:
    """A missing, damaged or newer file invites nobody, which costs one more scan of the code at worst."""
    try:
        match json.loads(path.read_bytes()):
            case {"format": 1, "address": str() | None as address}:  # it had no end, so anyone may hold its secret
                return Invitation(address=address)
            case {
                "format": 2,
                "open": bool(is_open),
                "secret": str(secret),
                "address": str() | None as address,
                "until": float(until),
            } if len(secret) >= SECRET_BYTES and secret.isascii():
                return Invitation(is_open, secret, address, until)
    except (OSError, ValueError):
        pass
    return Invitation()


def save_invitation(invitation: Invitation, path: Path) -> None:
    write_private(path, json.dumps({"format": INVITATION_FORMAT} | asdict(invitation)).encode())
