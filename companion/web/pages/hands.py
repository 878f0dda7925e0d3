"""A round's score from a photograph of the leftover hands. The photograph is not kept."""

from collections import Counter

from flask import Blueprint, Response, render_template

from companion.errors import BadInput
from companion.rules.commands import Enter, Recount, Tally
from companion.rules.moves import Confirm, Start
from companion.rules.state import Game
from companion.web import fields
from companion.web.context import current_game, service, submit, taps
from companion.web.hands import groups_in, owners_of
from companion.web.pages.players import owner
from companion.web.public_game import PublicGame
from companion.web.replies import done, inline
from vision.sources.pictures import decode_picture

pages = taps(Blueprint("hands", __name__, url_prefix="/table/hands"))


@pages.post("/photo")
def read() -> str:
    image = decode_picture(*fields.upload("photo")).image
    public = PublicGame(game := current_game())
    if not (rounds := _rounds_to_score(public)):
        raise BadInput("games.game_over")
    frame = service().pipeline.photograph(image, public.plugin.part("camera").LAYOUT)
    if not (groups := groups_in(frame.observation)):
        raise BadInput("session.photo_empty")
    position, players = game.position, game.position.players
    tally = position.hands if position.turns_taken and not game.counts_stand else {}
    proposals = {
        player: owners_of(groups, players[seat:] + players[:seat], tally, _counted(game))
        for seat, player in enumerate(players)
    }
    return render_template(
        "photo/hands.html",
        public=public,
        groups=groups,
        proposals=proposals,
        counted=_counted(game),
        seat=next(name for name in (service().games.playing.photographer, owner(), *players) if name in players),
        rounds=rounds,
        source=inline(frame.image),
        size=frame.observation.size,
    )


@pages.post("")
def score() -> Response:
    """Once all players but one have cards, that one is out and the round is agreed. Until then the counts add up."""
    public, number = PublicGame(game := current_game()), fields.number("round")
    if number not in _rounds_to_score(public):
        raise BadInput("games.stale")
    is_new = number > game.position.round
    players = game.position.players if is_new else tuple(game.rounds[number - 1].position.hands)
    shown: Counter[str] = Counter()
    for group, count in enumerate(fields.texts("count")):
        shown[fields.choice(f"owner-{group}", ("", *players), "")] += fields.as_number(count)
    counts = {player: shown[player] for player in players if shown[player]}
    if not counts:
        raise BadInput("web_photo.no-owners")
    if len(counts) < len(players) - 1 and number == game.position.round:
        counts = _counted(game) | counts
    is_whole = len(counts) >= len(players) - 1
    hands = tuple((dict.fromkeys(players, 0) | counts if is_whole else counts).items())
    if not is_new:
        submit(Recount(hands, agreed=is_whole, before=public.after_round(number) or ""))
    elif is_whole:
        submit(Tally(hands))
    else:
        submit(Enter(Start()), Recount(hands, agreed=False))
    service().games.playing.photographer = fields.text("seat") or service().games.playing.photographer
    return done()


def _counted(game: Game) -> dict[str, int]:
    """The hands that people have counted so far, while they are still counting."""
    last = game.steps[-1].move if game.steps else None
    hands = last.hands if isinstance(last, Confirm) and not last.agreed else ()
    return {player: count for player, count in hands if count}


def _rounds_to_score(public: PublicGame) -> list[int]:
    """The rounds that a photograph may be about, the likeliest last."""
    game, position = public.game, public.position
    if position.stopped or not public.view.scores_hands:
        return []
    just_dealt = position.playing and not position.turns_taken
    next_is_due = not position.round or (game.counts_stand and not game.over)
    first = position.round - 1 if just_dealt else position.round
    last = position.round + 1 if next_is_due else position.round
    return list(range(max(1, first), last + 1))
