"""People say who played the latest word, and what it was. The turns just before it make way."""

from dataclasses import replace
from itertools import takewhile

from companion.errors import BadInput
from companion.rules.challenges import check_spelled
from companion.rules.checking import clean_word, known_player
from companion.rules.commands import Retell
from companion.rules.corrections import fill_skipped_turns
from companion.rules.draft import Draft
from companion.rules.events import Entered, Entry, Removed
from companion.rules.moves import Card, Play, Turn
from companion.rules.state import Step


def retell(draft: Draft, command: Retell) -> None:
    game, word = draft.game, clean_word(command.word)
    play, player = game.step(command.id), known_player(command.player, game)
    if play is not game.last_turn or not isinstance(play.move, Play) or game.challenge_of(play):
        raise BadInput("games.stale")
    earlier = list(takewhile(lambda step: isinstance(step.move, Turn), game.steps[: game.index(play.id)][::-1]))[::-1]
    most = len(play.cards) + sum(len(step.cards) for step in earlier)

    def misfit(count: int) -> tuple[int, int, int]:
        """The fewest earlier plays that make no word, then the fewest turns with no card, then the least change."""
        trial = Draft(game, command, draft.judge)
        _move_cards(trial, play, player, count, earlier)
        turns = trial.game.rounds[-1].turns[:-1]
        void = sum(isinstance(step.move, Play) and not step.valid for step in turns)
        return void, sum(not step.cards for step in turns), abs(count - len(play.cards))

    count = command.count
    if count is None:
        count = min(range(1, min(len(word), most + 1)), key=misfit, default=len(play.cards))
    if not 0 < count <= most:
        raise BadInput("games.no_cut")
    _move_cards(draft, play, player, count, earlier)
    if word:
        check_spelled(draft, step := draft.game.step(play.id), word)
        draft.amend(replace(step.entry, move=Play(player, step.cards, word)).with_pinned("word"))


def _move_cards(draft: Draft, play: Step, player: str, count: int, turns: list[Step]) -> None:
    earlier, cards = list(turns), play.cards
    while len(cards) < count:
        last = earlier.pop()
        kept = max(0, len(last.cards) - (count - len(cards)))
        cards = last.cards[kept:] + cards
        if kept:
            _lay(draft, last, last.player, last.cards[:kept])
            earlier.append(last)
        else:
            draft.emit(Removed(last.id))
    spare, cards = cards[:-count], cards[-count:]
    idle = list(takewhile(lambda step: not step.cards and not step.points, reversed(earlier)))
    if spare and earlier and player == play.player:
        _lay(draft, earlier[-1], earlier[-1].player, earlier[-1].cards + spare)
    elif spare:
        own = Entry(draft.new_id(), Play(play.player, spare), at=draft.command.at)
        position = draft.game.position_before(draft.game.index(play.id))
        draft.emit(Entered(replace(own, ruling=draft.ruling(own, draft.game.header, position)), play.id))
    elif player in (names := [step.player for step in idle]):  # that turn was not over, nor were those after it
        for step in idle[: names.index(player) + 1]:
            draft.emit(Removed(step.id))
    fill_skipped_turns(draft, draft.game.index(play.id), Play(player, cards))
    _lay(draft, play, player, cards)


def _lay(draft: Draft, turn: Step, player: str, cards: tuple[Card, ...]) -> None:
    """Other cards make another word. The same ones keep theirs, and any doubt about them."""
    if isinstance(turn.move, Play) and cards == turn.cards:
        entry = replace(turn.entry, move=replace(turn.move, player=player)).with_pinned("player")
    else:
        entry = replace(turn.entry, move=Play(player, cards), doubted=False).with_pinned("action", "cards", "player")
    draft.amend(replace(entry, allowed=False))
