"""One screen of rules for each game."""

from flask import Blueprint, render_template

from companion.games import catalog
from companion.messages import say
from companion.rules.record.reading import read_record
from companion.web.context import snapshot
from companion.web.language import t, word_language
from companion.web.public_game import PublicGame

pages = Blueprint("how_to_play", __name__, url_prefix="/rules")


@pages.get("/<game>")
def rules(game: str) -> str:
    """The picture is a real play, so it cannot disagree with the rules."""
    plugin, playing = catalog.find(game), snapshot().game
    house = playing.header.house if playing and playing.header.game == game else plugin.rules.defaults
    language = word_language()
    example = read_record(f"game {game}\nplayers A, B\nlanguage {language}\n{say(f'{game}.example', language)}").game
    steps = t(f"{game}.steps", hand=house.hand, rounds=house.rounds).splitlines()
    return render_template("rules.html", public=PublicGame(example), steps=steps)
