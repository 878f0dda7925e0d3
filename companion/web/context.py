"""What a route works with."""

from typing import TYPE_CHECKING

from flask import current_app

if TYPE_CHECKING:
    from companion.session.host import Host


def host() -> "Host":
    return current_app.extensions["host"]
