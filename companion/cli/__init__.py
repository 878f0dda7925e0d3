"""The `companion` command. Each subcommand is the `command` of the module with its name."""

import io
import sys
from importlib import import_module

import click

from companion.messages import explain
from vision.errors import CodedError

COMMANDS = ("serve", "read", "judge", "score", "replay", "print", "doctor")
BAD_INPUT = 2


class LazyGroup(click.Group):
    """Imports only the command that runs, so that `judge` and `score` never wait for OpenCV."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"companion.cli.{cmd_name}").command if cmd_name in COMMANDS else None


@click.group(cls=LazyGroup)
@click.version_option(package_name="table-companion")
def companion() -> None:
    """A camera referee and scorekeeper for word card games. With no command, opens the dashboard."""


def complain(sentence: str) -> None:
    click.echo(f"companion: {sentence}", err=True)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        sys.exit(companion.main(sys.argv[1:] or ["serve"], "companion", standalone_mode=False))
    except CodedError as error:
        complain(explain(error))
        sys.exit(BAD_INPUT)
    except click.ClickException as error:
        complain(" ".join(error.format_message().split()))
        sys.exit(BAD_INPUT)
    except click.Abort:
        sys.exit(130)
