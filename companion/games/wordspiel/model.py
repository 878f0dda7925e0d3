"""WordSpiel for the referee: its moves, and its picture of the table."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile

from companion.games.wordspiel.chain import SURE_LINK, UNSEEN, Chain, Follower, Link, face_of, groups, link_of
from companion.games.wordspiel.rules import trades_left
from companion.games.wordspiel.showdown import counted, hands_shown
from companion.games.wordspiel.starts import starts
from companion.referee.contract import Message, message
from companion.referee.evidence import Evidence
from companion.referee.hypothesis import COMMON
from companion.referee.model import Cards, Change, Check, Mismatch, Model, Option
from companion.referee.seats import SeatBearings
from companion.referee.weights import together
from companion.rules.events import Source
from companion.rules.moves import Clear, Count, Draw, Flip, Move, Out, Play, Start, Trade
from companion.rules.position import Position
from companion.rules.state import Step
from companion.words import Judge
from vision.observation import Shift, TableCard, shifted
from vision.signs import BUTTERFLY, UNREAD

GROWING_S = 8.0  # for which the beginning of a word is taken for a word that is still being laid
LEAP_S = 12.0  # the same for cards put down apart from the chain
STEM = 3  # older cards that such a word is looked for from
SWEPT = 0.8  # of the chain
RESHUFFLED = 4  # cards at least
EDGE = 2.0  # card widths
TAIL = 6  # cards by which a mismatch is told


class WordSpielModel(Model[Chain]):
    def picture(self, position: Position, old: Chain | None, was: Sequence[int | None]) -> Chain:
        pairs = zip(position.cards, was, strict=True)
        links = (Link(card.read or card.face) if old is None or at is None else old.links[at] for card, at in pairs)
        return Chain(tuple(links), old.shown if old and position.round_over else ())

    def shifted(self, picture: Chain, shift: Shift | None) -> Chain:
        if shift is None:
            return Chain(tuple(Link(link.face) for link in picture.links), left_out=picture.left_out)
        places = (
            None if (at := link.place) is None else complex(*shifted((at.real, at.imag), shift))
            for link in picture.links
        )
        links = (replace(link, place=place) for link, place in zip(picture.links, places, strict=True))
        return replace(picture, links=tuple(links))

    def changes(self, picture: Chain, position: Position, evidence: Evidence, loose: int) -> list[Change[Chain]]:
        return [
            replace(
                change,
                picture=replace(change.picture, left_out=change.cues.get("left_out", 0.0)),
                cues=together(change.cues, less={"left_out": picture.left_out}),
            )
            for change in self._changes(picture, position, evidence, loose)
        ]

    def _changes(self, picture: Chain, position: Position, evidence: Evidence, loose: int) -> list[Change[Chain]]:
        first = position.cleared
        follower = Follower(picture.links, first, evidence, self.weights)
        if not position.playing and _is_swept(picture.links[first:], evidence, remembered=True):
            gone = replace(picture, links=tuple(Link(link.face, UNSEEN, link.place, True) for link in picture.links))
            cards = list(evidence.seen.cards if not picture.links else follower.free.values())
            return list(starts(gone, cards, position, evidence, self.weights))
        changes: list[Change[Chain]] = []
        if len(picture.links) == loose == 1 and not position.turns_taken and evidence.fresh:
            others = starts(picture, list(follower.free.values()), replace(position, round=0), evidence, self.weights)
            mistaken = {"start_mistaken": 1.0}
            changes += [
                replace(one, cues=together(one.cues, mistaken), revised=((0, ()),)) for one in others if one.moves
            ]
        for trial in follower.trials(loose):
            places = (link.place for link in trial.links[len(trial.links) - len(trial.laid) :])
            late = len(list(takewhile(lambda at: at and evidence.was_touched_before((at.real, at.imag)), places)))
            change = Change(Chain(trial.links), trial.cues, trial.revised, (), trial.laid, LEAP_S * trial.leaps, late)
            if position.playing:
                changes += self._in_play(change, position, evidence)
            elif trial.laid or len(trial.links) != len(picture.links):
                changes.append(change)
            else:
                # Once the round is over, cards are swept up and laid out as people please.
                cues = {
                    name: amount for name, amount in trial.cues.items() if name != "vanished" and "stray" not in name
                }
                rest = [one for one in follower.free.values() if one.id not in trial.used]
                intact = sum(link.missing for link in trial.links[first:]) <= 2
                shown = hands_shown(picture.shown, rest, evidence) if intact else picture.shown
                cues["stray_in_line"] = trial.cues.get("stray_in_line", 0.0)
                changes.append(replace(change, picture=Chain(trial.links, shown), cues=cues))
        return changes

    def _in_play(self, change: Change[Chain], position: Position, evidence: Evidence) -> Iterator[Change[Chain]]:
        links = change.picture.links[position.cleared :]
        gone = next((index for index, link in enumerate(links) if not link.missing), len(links))
        yield change
        if len(links) > 2 and _is_swept(links, evidence):
            yield replace(
                change, cues=together(change.cues, {"swept": 1}), moves=(Out(position.before(position.turn)),)
            )
        elif RESHUFFLED <= gone <= len(links) - 2 and not links[-1].missing and not change.laid:
            yield replace(change, cues=together(change.cues, {"swept": 1}), moves=(Clear(len(links) - gone),))

    def card_ids(self, picture: Chain) -> Sequence[tuple[int, ...]]:
        return [() if link.id == UNSEEN else (link.id,) for link in picture.links]

    def mismatch(self, picture: Chain, position: Position, evidence: Evidence) -> Mismatch | None:
        links = list(picture.links[position.cleared :])
        if not position.playing or not any(link.id != UNSEEN for link in links):
            return None
        follower = Follower(picture.links, position.cleared, evidence, self.weights)
        while links and (links[-1].missing or links[-1].place is None):
            links.pop()
        rest = [one for one in follower.free.values() if one.card.confidence > SURE_LINK and not one.covered]
        while links and links[-1].place is not None and (one := follower.in_line(links, rest)):
            links.append(link_of(one))
            rest.remove(one)
        if len(links) == len(position.table):  # or is the chain that people play on not this one?
            links += map(link_of, _by_the_deck(rest, evidence))
        if len(links) == len(position.table):
            return None
        start = max(0, min(len(links), len(position.table)) - TAIL)
        faces = [face_of(evidence.cards[link.id]) if link.id in evidence.cards else link.face for link in links]
        return Mismatch("".join(faces[start:]), "".join(card.face for card in position.table[start:]))

    def warnings(self, picture: Chain, position: Position, evidence: Evidence) -> tuple[Message, ...]:
        links = picture.links[position.cleared :]
        if not position.playing or not links:
            return ()
        if all(link.id == UNSEEN for link in links):
            return (message("wordspiel.chain_not_found"),)
        end = links[-1].place
        near = end is not None and len(links) > 1 and evidence.margin((end.real, end.imag)) < EDGE * evidence.width
        return (message("wordspiel.near_the_edge"),) * near

    def check(self, picture: Chain, position: Position, seats: SeatBearings, evidence: Evidence, now: float) -> Check:
        if not (picture.shown and position.round_over) or position.counted:
            return Check()
        return counted(picture.shown, position, seats, self.weights, now)

    def turns(self, player: str, cards: Cards) -> Iterator[Option]:
        yield Option(Play(player, cards))
        if len(cards) == 1:
            yield Option(Flip(player, cards), takes=True)

    def continued(self, move: Move, cards: Cards, seconds: float) -> Option | None:
        if isinstance(move, Play):
            return Option(
                replace(move, cards=move.cards + cards),
                cues={"continued": 1, "continued_after": math.log(1 + seconds / 6)},
            )
        if isinstance(move, Draw) and len(cards) == 1:
            return Option(Flip(move.player, cards), cues={"continued": 1, "flipped_after": math.log(1 + seconds)})
        return None

    def emptied(self, move: Move) -> Move | None:
        return Draw(move.player) if isinstance(move, Flip) else None

    def mended(self, position: Position, move: Move, evidence: Evidence) -> Move | None:
        """Whoever plays on, or lays more than the tally allows, has drawn a card unseen."""
        hands = {player: 1 for player, held in position.hands.items() if not held}
        if isinstance(move, Play) and len(move.cards) > position.hands.get(move.player, 0):
            hands[move.player] = len(move.cards)
        return Count(tuple(hands.items())) if hands else None

    def wait(self, step: Step, before: Position) -> float:
        if not isinstance(step.move, Play) or step.valid or step.position.round_over:
            return 0.0
        before_it, laid = ("".join(card.face for card in cards) for cards in (before.table[-STEM:], step.cards))
        return GROWING_S * (UNREAD not in laid and _begins_a_word(self.judge, before_it, laid))

    def asides(self, position: Position, count: int) -> Iterator[Option]:
        for player in position.players if position.playing else ():
            if (player != position.turn or not position.turns_taken) and (left := trades_left(position, player)):
                yield Option(Trade(player, min(count, left)), takes=True)

    def is_guess(self, step: Step, before: Position) -> bool:
        joined = isinstance(step.move, Start) and (
            len(step.cards) > 1 or (step.cards[:1] and step.cards[0].face == UNREAD)
        )
        unseen = isinstance(step.move, Play) and step.entry.source is Source.INFERRED
        return bool(joined) or unseen or isinstance(step.move, Count | Out) or step.entry.allowed


@lru_cache(16)
def _begins_a_word(judge: Judge, before: str, laid: str) -> bool:
    stems = (before[start:] for start in range(len(before)))
    words = (judge.best_match(stem + laid + BUTTERFLY * more) for stem in stems for more in range(1, 5))
    return any(word and judge.rank(word) < COMMON for word in words)


def _by_the_deck(cards: list[TableCard], evidence: Evidence) -> list[TableCard]:
    """A run of cards where nobody keeps their own."""
    deck = evidence.seen.deck
    for group in groups(cards, 2 * evidence.width):
        if deck and len(group) > 2 and min(math.dist(one.card.centre, deck.centre) for one in group) < 2.5 * deck.width:
            return group
    return []


def _is_swept(links: Sequence[Link], evidence: Evidence, *, remembered: bool = False) -> bool:
    """With `remembered`, a card that is covered or was never found counts as gone."""
    there = sum(link.id in evidence.cards if remembered else not link.missing for link in links)
    return there <= (1 - SWEPT) * len(links) and not (
        remembered and links and all(link.place is None for link in links) and len(evidence.cards) > 2
    )
