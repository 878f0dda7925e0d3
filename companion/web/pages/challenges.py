"""A challenge in the log: it gives the judge's verdict and applies it; the table can then say otherwise."""

from flask import Blueprint, abort, render_template

from companion.errors import BadInput
from companion.rules.commands import Enter, NameWord, SetCard, SetPlayer
from companion.rules.moves import Challenge
from companion.rules.state import Step
from companion.web import fields
from companion.web.access import is_host
from companion.web.context import current_game, service, snapshot, submit, taps
from companion.web.language import listed, t
from companion.web.pages.corrections import letter_keys
from companion.web.pages.players import owner
from companion.web.public_game import PublicGame
from companion.web.verdicts import explain_play, possible_readings

pages = taps(Blueprint("challenges", __name__, url_prefix="/table/challenges"))


@pages.post("/<play>")
def challenge(play: str, word: str = "", stands: bool | None = None) -> str:
    challenger = owner() or current_game().position.only_challenger
    try:
        submit(Enter(Challenge(challenger, stands, word, play)))
    except BadInput:
        game = current_game()
        if not game.challenge_of(game.step(play)):  # otherwise another phone was first, and both see one verdict
            raise
    return sheet(play)


@pages.get("/<play>")
def sheet(play: str) -> str:
    game = current_game()
    public, step, judge = PublicGame(game), game.step(play), service().judge(game)
    told = public.play(step)
    if told.challenge is None:  # no peeking at the verdict
        abort(404)
    return render_template(
        "turns/challenge.html",
        public=public,
        play=told,
        explained=explain_play(judge, game, told),
        readings=possible_readings(judge, game, step),
        game_id=snapshot().game_id,
        **letter_keys(public, step),
    )


@pages.post("/<play>/word")
def settle(play: str) -> str:
    """Says which reading was meant and, with `verdict`, overrules the judge on it."""
    word, verdict = fields.text("word"), fields.choice("verdict", ("", "stands", "falls"), "")
    _challenge_of(play)
    submit(NameWord(play, word, verdict == "stands" if verdict else None))
    if verdict and word and fields.text("keep") and is_host():
        service().house_words.add(**{"allowed" if verdict == "stands" else "banned": [word]})
    return sheet(play)


@pages.post("/<play>/card")
def correct(play: str) -> str:
    """A misread letter is put right, and the judge is asked again."""
    _challenge_of(play)
    submit(SetCard(play, fields.number("card"), fields.text("face")), NameWord(play, ""))
    return sheet(play)


@pages.post("/<play>/challenger")
def name_challenger(play: str) -> str:
    submit(SetPlayer(_challenge_of(play).id, fields.text("player")))
    return sheet(play)


@pages.app_template_global()
def what_now(public: PublicGame, step: Step) -> str:
    """What the players do with their cards after a challenge."""
    challenge = public.game.challenge_of(step)
    if public.game.withdrawn(step):
        return t("web_turns.take-back", player=step.player, letters=listed(public.letters(step)))
    if not step.valid:
        return t("web_turns.no-points", player=step.player)
    if not public.house.challenge_penalty:
        return t("web_turns.play-on")
    return (
        t("web_turns.penalty", player=challenge.player) if challenge and challenge.player else t("games.who_challenged")
    )


def _challenge_of(play: str) -> Step:
    game = current_game()
    return game.challenge_of(game.step(play)) or abort(404)
