"""Read a photo: no game, no camera and no names needed. The photograph is not kept."""

import base64
from collections import Counter

import cv2
from flask import Blueprint, Response, render_template, url_for

from companion.camera.privacy import as_jpeg, for_a_screen
from companion.errors import BadInput
from companion.games import catalog
from companion.rules.commands import Enter, Recount
from companion.rules.moves import Start
from companion.rules.setup import MOST_CARDS
from companion.rules.state import Game
from companion.web import fields
from companion.web.context import current_game, service, snapshot, submit, taps
from companion.web.game_view import view_of
from companion.web.hands import hands_in
from companion.web.pages.words import chosen_rules
from companion.web.public_game import PublicGame
from companion.web.replies import go
from companion.web.verdicts import explain_word
from vision.cards import Image
from vision.signs import BUTTERFLY, GAP, UNREAD
from vision.sources.pictures import decode_picture

pages = Blueprint("photo", __name__, url_prefix="/photo")
scoring = taps(Blueprint("scoring", __name__, url_prefix="/score"))
pages.register_blueprint(scoring)

HANDS = "hands"  # what to read, beside the games' names


@pages.get("")
def show() -> str:
    game = snapshot().game
    default = game.header.game if game and catalog.find(game.header.game).has("camera") else catalog.NAMES[0]
    return render_template(
        "photo/page.html", games=catalog.GAMES, chosen=fields.choice("what", (*catalog.NAMES, HANDS), default)
    )


@pages.post("")
def read() -> str:
    image = decode_picture(*fields.upload("photo")).image
    what = fields.choice("what", (*catalog.NAMES, HANDS))
    name = next(name for name in catalog.NAMES if view_of(name).scores_hands) if what == HANDS else what
    found = service().read(image, name)
    shown = {"source": _inline(image), "size": (image.shape[1], image.shape[0]), "game": name}
    game = snapshot().game
    if what != HANDS:
        scores, playing = catalog.find(name).rules.words_score, game and game.header.game == name
        return render_template("photo/cards.html", found=found, scores=scores, playing=playing, **shown)
    last, rounds = service().archive.last_header(), _rounds_to_score(game) if game else []
    players = game.position.players if game and rounds else last.players if last else ()
    return render_template(
        "photo/hands.html", hands=hands_in(found.cards), players=players, playing=game, rounds=rounds, **shown
    )


@pages.get("/word")
def word() -> str:
    """The verdict on the cards between two taps."""
    view = view_of(fields.choice("game", catalog.NAMES))
    letters = fields.text("letters")
    if not letters or GAP in letters or UNREAD in letters:
        return render_template("photo/word.html", broken=bool(letters))
    judge, plugin, house = chosen_rules()
    spelling = judge.best_match(letters) if BUTTERFLY in letters and letters.replace(BUTTERFLY, "A").isalpha() else None
    parts = view.photo_word(letters, fields.text("marks")[: len(letters)], bool(fields.text("spread")), house)
    return render_template("photo/word.html", explained=explain_word(judge, spelling or letters, plugin), sum=parts)


@scoring.post("")
def score() -> Response:
    """Gives the round that the button named the counts in the photograph. Whoever owns no hand in it is out."""
    game, number = current_game(), fields.number("round")
    if number not in _rounds_to_score(game):
        raise BadInput("games.stale")
    is_new = number > game.position.round
    players = game.position.players if is_new else game.rounds[number - 1].position.hands
    counts: Counter[str] = Counter(dict.fromkeys(players, 0))
    for hand, count in enumerate(fields.texts("count")):
        if not fields.texts(f"owner-{hand}"):
            raise BadInput("web_photo.no-owner", number=hand + 1)
        if owner := fields.text(f"owner-{hand}"):
            counts[owner] += fields.as_number(count)
    if not counts.total() or set(counts) != set(players) or not all(0 <= n <= MOST_CARDS for n in counts.values()):
        raise BadInput("web_photo.no-owners")
    if is_new:  # a round that nobody followed
        submit(Enter(Start()))
        service().submit(Recount(tuple(counts.items())))
    else:
        submit(Recount(tuple(counts.items()), before=PublicGame(game).after_round(number) or ""))
    return go(url_for("table.show"))


def _rounds_to_score(game: Game) -> list[int]:
    """The rounds that a photograph of leftover hands may be about."""
    position = game.position
    if position.stopped or not view_of(game.header.game).scores_hands:
        return []
    earlier = position.playing and not position.turns_taken and position.round > 1
    later = not position.round or (position.confirmed and not game.over)
    return list(range(max(1, position.round - earlier), position.round + later + 1))


def _inline(image: Image) -> str:
    """A small JPEG in the page itself, since browsers cannot show every format that phones take."""
    small = as_jpeg(for_a_screen(image, cv2.INTER_AREA))
    return f"data:image/jpeg;base64,{base64.b64encode(small).decode()}"
