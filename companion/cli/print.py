"""`companion print`: a deck to print and cut."""

from pathlib import Path

import click

from companion.errors import BadInput
from companion.games import catalog
from companion.messages import say
from companion.printing.paper import PAPER_SIZES
from companion.words import LANGUAGES

DECKS = {game.deck_name: game for game in catalog.GAMES if game.deck_name}


@click.command("print")
@click.argument("deck", type=click.Choice(sorted(DECKS), case_sensitive=False))
@click.option("--language", type=click.Choice(LANGUAGES, case_sensitive=False), default="en", show_default=True)
@click.option("--paper", type=click.Choice(list(PAPER_SIZES), case_sensitive=False), default="a4", show_default=True)
@click.option("--backs", is_flag=True, help="Follow each sheet with its backs, for printing on both sides.")
@click.option("-o", "--output", type=click.Path(path_type=Path), required=True, metavar="FILE.pdf")
def command(deck: str, language: str, paper: str, backs: bool, output: Path) -> None:
    """Write a deck as a PDF, to print at actual size on card stock and cut."""
    pdf = DECKS[deck].part("deck").pdf(language, paper, backs=backs)
    try:
        output.write_bytes(pdf)
    except OSError as error:
        raise BadInput("printing.cannot_write", file=str(output), cause=error.strerror) from None
    click.echo(say("printing.written", language, file=output), err=True)
