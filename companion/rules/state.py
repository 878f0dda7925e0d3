"""A game as the fold of its log. Read it freely; only `fold` makes new ones."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

from companion.errors import BadInput
from companion.games import catalog
from companion.rules.errors import Fault
from companion.rules.events import CHECKED, Entry, Source, Word
from companion.rules.header import EDITION, Header
from companion.rules.moves import (
    Card,
    Challenge,
    Confirm,
    Earn,
    Move,
    Play,
    Start,
    Turn,
    action_of,
    cards_of,
    player_of,
)
from companion.rules.position import Position, RoundResult, Span
from companion.rules.rules import Rules
from vision.signs import UNREAD


@dataclass(frozen=True)
class Step:
    """An entry of the score sheet with what follows from it."""

    entry: Entry
    position: Position  # after it
    fault: Fault | None = None  # set while it is flagged
    span: Span | None = None  # where a play's word lies, with its sum

    @property
    def id(self) -> str:
        return self.entry.id

    @property
    def move(self) -> Move:
        return self.entry.move

    @property
    def action(self) -> str:
        return action_of(self.move)

    @property
    def player(self) -> str:
        return player_of(self.move)

    @property
    def cards(self) -> tuple[Card, ...]:
        return cards_of(self.move)

    @property
    def word(self) -> Word | None:
        return self.entry.ruling.word

    @property
    def valid(self) -> bool:
        return self.entry.valid

    @property
    def unread(self) -> bool:
        """A play with a character that nobody has read, and that no person has called right."""
        blank = isinstance(self.move, Play) and any(UNREAD in card.face for card in self.cards)
        return blank and CHECKED not in self.entry.pinned

    @property
    def is_scored(self) -> bool:
        """A turn for which the rules give points, if only none."""
        return isinstance(self.move, Turn) and self.player in self.position.points

    @property
    def points(self) -> int:
        if isinstance(self.move, Earn):
            return self.move.points
        return self.span.points if self.valid and self.span else 0


@dataclass(frozen=True)
class Round:
    steps: tuple[Step, ...]  # from its start card to just before the next one
    result: RoundResult | None  # once it counts

    @property
    def position(self) -> Position:
        return self.steps[-1].position

    @property
    def turns(self) -> tuple[Step, ...]:
        return tuple(step for step in self.steps if isinstance(step.move, Turn))

    @property
    def counted_by_camera(self) -> bool:
        """Its leftover cards lay in view, and the camera has no doubt of their count."""
        counts = [step for step in self.steps if isinstance(step.move, Confirm) and self.position.counted]
        is_sure = not any(step.entry.doubted or step.fault for step in self.steps)
        return bool(counts) and counts[-1].entry.source is Source.CAMERA and is_sure


@dataclass(frozen=True)
class Sheet:
    """What undo and redo go back to."""

    header: Header
    steps: tuple[Step, ...]
    subject: str = ""  # the entry that the camera went on to change, if it was the camera


@dataclass(frozen=True)
class Game:
    header: Header
    steps: tuple[Step, ...] = ()
    revision: int = 0  # the number of events folded
    last_tap: int = field(default=0, compare=False)  # the revision that a person last brought about
    dismissed: tuple[Entry, ...] = ()  # the latest that a person removed or undid; the camera must not bring them back
    undo: tuple[Sheet, ...] = field(default=(), repr=False)
    redo: tuple[Sheet, ...] = field(default=(), repr=False)
    last_request: str | None = field(default=None, repr=False)  # events that share it are undone together

    @property
    def rules(self) -> Rules:
        return catalog.find(self.header.game).rules

    @property
    def position(self) -> Position:
        return self.position_before(len(self.steps))

    def position_before(self, index: int) -> Position:
        return self.steps[index - 1].position if index else Position(self.header.players, self.header.players)

    def find(self, entry_id: str) -> Step | None:
        return next((step for step in reversed(self.steps) if step.id == entry_id), None)

    def index(self, entry_id: str) -> int:
        for index in reversed(range(len(self.steps))):
            if self.steps[index].id == entry_id:
                return index
        raise BadInput("games.no_such_entry")

    def index_before(self, entry_id: str) -> int:
        """Where a new entry goes: before that one or, with no id, at the end."""
        return self.index(entry_id) if entry_id else len(self.steps)

    def step(self, entry_id: str) -> Step:
        return self.steps[self.index(entry_id)]

    @property
    def last_turn(self) -> Step | None:
        """The latest turn of the current round."""
        step = next((step for step in reversed(self.steps) if isinstance(step.move, Turn | Start)), None)
        return step if step and isinstance(step.move, Turn) else None

    @property
    def open_play(self) -> Step | None:
        """The play that can still be challenged."""
        play = self.position.open_play
        return self.find(play.id) if play else None

    def challenge_of(self, play: Step) -> Step | None:
        return self._challenges.get(play.id)

    def withdrawn(self, play: Step) -> bool:
        challenge = self.challenge_of(play)
        fell = challenge is not None and isinstance(challenge.move, Challenge) and not challenge.move.stands
        return fell and self.rules.fallen_play_leaves

    def is_secret(self, play: Step) -> bool:
        """Whether screens may show this play's letters only."""
        return self.header.house.secret_bluffs and self.position.can_challenge(play.id) and not self.counts_stand

    @property
    def types_words(self) -> bool | None:
        """Whether this table types whole words, or only ever the new cards. None until it has typed a play."""
        typed = [step.move for step in self.steps if isinstance(step.move, Play) and step.move.typed]
        return any(len(play.typed) > len(play.cards) for play in typed) if typed else None

    @property
    def flagged(self) -> tuple[Step, ...]:
        return tuple(step for step in self.steps if step.fault)

    @cached_property
    def unsettled(self) -> tuple[Step, ...]:
        return tuple(self.rules.unsettled(self))

    @property
    def provisional(self) -> bool:
        return bool(self.unsettled)

    @property
    def questions(self) -> tuple[Step, ...]:
        """The flagged entries that the table has yet to settle."""
        return tuple(step for step in self.unsettled if step.fault)

    @property
    def over(self) -> bool:
        """Nobody has a turn to come."""
        return is_over(self.position, self.header)

    @property
    def finished(self) -> bool:
        """Over, in a position that the rules can reach."""
        is_sure = not (self.steps and self.steps[-1].entry.awaits_counts)
        return self.over and is_sure and (self.header.edition == 1 or not self.questions)

    @property
    def counts_stand(self) -> bool:
        """The round needs no more taps."""
        return self.position.confirmed or (
            self.position.counted and any(last.counted_by_camera for last in self.rounds[-1:])
        )

    @property
    def settled(self) -> bool:
        """Finished, on counts that stand. Until then the last play may fall, or a count may change."""
        return self.finished and (self.counts_stand or self.position.stopped)

    @property
    def closed(self) -> bool:
        """Settled by people, so that the camera has nothing to add."""
        return self.finished and (self.position.confirmed or self.position.stopped)

    @property
    def results(self) -> tuple[RoundResult, ...]:
        """The rounds that count."""
        position = self.position
        counts = self.rules.round_counts(position)
        return (*position.earlier, round_result(position, self.rules)) if counts else position.earlier

    @cached_property
    def rounds(self) -> tuple[Round, ...]:
        starts = [index for index, step in enumerate(self.steps) if isinstance(step.move, Start)]
        results = (*self.results, None)
        return tuple(
            Round(self.steps[start:stop], result)
            for start, stop, result in zip(starts, [*starts[1:], len(self.steps)], results, strict=False)
        )

    @property
    def scores(self) -> dict[str, int]:
        """Totals in seat order, of everyone who has taken part."""
        position, results = self.position, self.results
        tallies = [result.scores for result in results]
        if len(results) < position.round:
            tallies.append(position.points)
        return {player: sum(tally.get(player, 0) for tally in tallies) for player in position.seats}

    @property
    def contenders(self) -> tuple[str, ...]:
        """Those who can win: they have played all of every round that counts."""
        results = self.results
        return tuple(
            player for player in self.position.seats if all(player in result.full_players for result in results)
        )

    @property
    def winners(self) -> tuple[str, ...]:
        if not self.finished or not self.results:
            return ()
        scores = {player: self.scores[player] for player in self.contenders}
        best = (min if self.rules.lowest_wins else max)(scores.values(), default=None)
        return tuple(player for player, score in scores.items() if score == best)

    @property
    def rematch(self) -> Header:
        """For the people who are at the table now, with the deal moved on one seat."""
        players = self.position.players
        first = players.index(self.position.next_first)
        return replace(self.header, players=players[first:] + players[:first], edition=EDITION)

    @property
    def best_plays(self) -> list[Step]:
        """Those that count and are no secret: by points where words score, and then by length."""
        plays = [(step, step.word.text) for step in self.steps if step.word and step.valid and not self.is_secret(step)]
        plays.sort(key=lambda play: (-play[0].points, -len(play[1]), -len(play[0].cards)))
        return [step for step, _ in plays]

    @cached_property
    def _challenges(self) -> Mapping[str, Step]:
        return {
            step.move.play: step
            for previous, step in pairwise(self.steps)
            if isinstance(step.move, Challenge) and previous.position.can_challenge(step.move.play)
        }


def is_over(position: Position, header: Header) -> bool:
    return position.stopped or (position.round_over and position.round >= header.house.rounds)


def round_result(position: Position, rules: Rules) -> RoundResult:
    return RoundResult(rules.round_scores(position), position.full_players.difference(position.put_down))
