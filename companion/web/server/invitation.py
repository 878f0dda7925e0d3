"""The secret in the QR code, and whether phones are invited. Both outlast a restart."""

import json
import secrets
from dataclasses import dataclass, field
from pathlib import Path

from companion.web.server.private_files import write_private

FORMAT = 1
SECRET_BYTES = 16


@dataclass(frozen=True)
class Invitation:
    open: bool = False
    secret: str = field(default_factory=lambda: secrets.token_urlsafe(SECRET_BYTES), repr=False)
    address: str | None = None  # the host's own choice among several networks

    def matches(self, offered: str) -> bool:
        return secrets.compare_digest(offered.encode(errors="replace"), self.secret.encode())


def load_invitation(path: Path) -> Invitation:
    """A missing, damaged or newer file invites nobody, which costs one more scan of the code at worst."""
    try:
        match json.loads(path.read_bytes()):
            case {"format": 1, "open": bool(is_open), "secret": str(secret), "address": str() | None as address}:
                if len(secret) >= SECRET_BYTES and secret.isascii():
                    return Invitation(is_open, secret, address)
    except (OSError, ValueError):
        pass
    return Invitation()


def save_invitation(invitation: Invitation, path: Path) -> None:
    stored = {"format": FORMAT, "open": invitation.open, "secret": invitation.secret, "address": invitation.address}
    write_private(path, json.dumps(stored).encode())
