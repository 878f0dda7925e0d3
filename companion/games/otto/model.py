"""Otto for the referee: its moves, and its picture of the table."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

from companion.games.otto.row import WIDTH, showing, spelled
from companion.games.otto.stack import ANY_LETTER, RowView, Stack, covers, fit, layings, offsets, reread
from companion.printing.decks import faces
from companion.referee.contract import Message, message
from companion.referee.evidence import Evidence
from companion.referee.model import Cards, Change, Check, Mismatch, Model, Option
from companion.referee.seats import SeatBearings
from companion.referee.weights import together
from companion.rules.moves import Clear, Move, Pass, Pile, Play, Start
from companion.rules.position import Position
from companion.rules.state import Step
from vision.observation import Shift
from vision.signs import GAP, UNREAD
from vision.watching.row import SPREAD_OUT

MOST_LAID, MOST_LAID_UNWATCHED = 4, 8
CHANGES_KEPT = 10
GROWING_S = 6.0  # for which cards that make no word, or only a rare one, may be waiting for a further card
LAST_TURN_S = 60.0  # after which whoever took the last card has passed
EDGE = ELSEWHERE = 2.0  # strip heights


class OttoModel(Model[Stack]):
    @cached_property
    def _printed(self) -> Counter[str]:
        return Counter(face for language in self.header.house.languages for face in faces("otto", language))

    def picture(self, position: Position, old: Stack | None, was: Sequence[int | None]) -> Stack:
        cards = tuple(replace(card, face=card.read or card.face) for card in position.cards)
        if old is None or old.offset is None or not any(at is not None for at in was):
            return Stack(cards, ((),) * len(cards))
        unseen = next(count for count, at in enumerate(reversed(was)) if at is not None)
        ids = tuple(() if at is None else old.ids[at] for at in was)
        kept = {key for keys in ids for key in keys}
        return replace(old, cards=cards, ids=ids, unseen=unseen, known=old.known if not unseen else frozenset(kept))

    def shifted(self, picture: Stack, shift: Shift | None) -> Stack:
        return picture if shift else replace(picture, offset=None, known=frozenset(), place=None)

    def changes(self, picture: Stack, position: Position, evidence: Evidence, loose: int) -> list[Change[Stack]]:
        seen = evidence.seen.cards
        if not seen or (position.round_over and len(seen) < len(showing(picture.cards[position.cleared :])) / 2):
            return [Change(picture)]
        if picture.put_away:
            return [Change(picture, {"letter": ANY_LETTER * len(evidence.fresh) / 2})]
        found = list(self._with_either_deck(picture, position, evidence, loose))
        if len(picture.cards) == loose == 1 and picture.known and not picture.known & evidence.cards.keys():
            found += [
                replace(change, cues=together(change.cues, {"start_mistaken": 1}), revised=((0, ()),))
                for change in self._with_either_deck(Stack(), replace(position, cleared=0), evidence, 0)
            ]
        found.sort(key=lambda change: self.weights.cost(change.cues))
        found = found[:CHANGES_KEPT]
        if position.round_over and found and found[0].cues.get("lifted") and not found[0].laid:  # or being put away
            found.append(Change(replace(picture, put_away=True), {**found[0].cues, "lifted": -0.5}))
        if evidence.changed or not found:  # the row as a whole may have been misread, and a later look will tell
            unexplained = 1.0 if picture.cards else 1 - _outlying(evidence)
            letters = ANY_LETTER * len(evidence.cards.keys() - picture.known)
            aside = replace(picture, known=frozenset(evidence.cards)) if unexplained < 0.5 else picture
            found.append(Change(aside, {"row_unexplained": unexplained, "letter": letters}))
        return found

    def _with_either_deck(
        self, picture: Stack, position: Position, evidence: Evidence, loose: int
    ) -> Iterator[Change[Stack]]:
        for printed in (True, False) if picture.printed is None else (picture.printed,):
            yield from self._changes(replace(picture, printed=printed), position, evidence, loose)

    def _changes(self, picture: Stack, position: Position, evidence: Evidence, loose: int) -> Iterator[Change[Stack]]:
        gone, table = picture.cards[: position.cleared], picture.cards[position.cleared :]
        if picture.unseen:  # a tapped card lies there by now, or is yet to be laid
            now = showing(table[: -picture.unseen])
            view = RowView(evidence, picture.offset or 0, picture.known)
            yield Change(picture, fit(view, table[: -picture.unseen], 0, now, cleared=False))
        now, unwatched = showing(table[: len(table) - picture.unseen]), bool(evidence.seen.missed) or not table
        known = picture.known - evidence.fresh
        left = self._printed - Counter(card.face for card in picture.cards)
        deck = tuple(left.elements()) if picture.printed else ()
        place = evidence.seen.cards[0].card.centre
        is_elsewhere = (
            picture.place is not None
            and not picture.known & evidence.cards.keys()
            and all(
                math.dist(picture.place, one.card.centre) > ELSEWHERE * evidence.width for one in evidence.seen.cards
            )
        )
        bases = [(table[: len(table) - count], count, False) for count in range(min(loose, max(0, len(table) - 1)) + 1)]
        if position.playing and len(evidence.seen.cards) < len(now) - 2 and evidence.changed:
            bases += [(table[-keep:], 0, True) for keep in (1, 2, 3) if keep < len(table)]
        for kept, lifted, cleared in bases:
            row = showing(kept)
            for offset in (
                offsets(row, evidence.seen.cards, picture.offset)
                if table
                else [-min(one.slot for one in evidence.seen.cards)]
            ):
                view = _view_of(evidence, offset, known, picture.absent)
                if lifted and not (view.fresh or evidence.changed):
                    continue
                cues = {
                    "lifted": float(bool(lifted)),
                    "slid": float(is_elsewhere or picture.offset not in (None, offset)),
                }
                cues |= {"row_cleared": float(cleared), "no_arm": float(bool(lifted) and evidence.arm is None)}
                for places in covers(
                    view, row, row if cleared else now, self.weights, MOST_LAID_UNWATCHED if unwatched else MOST_LAID
                ):
                    for laid, own in layings(
                        view, kept, places, deck, self.weights, table[len(kept) :] if lifted else ()
                    ):
                        stack = reread(view, kept + laid, self._printed if picture.printed else {})[: len(kept)] + laid
                        if not stack:
                            continue
                        before = (*gone, *table[: len(table) - len(kept)]) if cleared else gone
                        new = Stack(
                            before + stack,
                            _ids(view, stack, len(before)),
                            offset,
                            picture.printed and not own.get("not_in_deck"),
                            0,
                            False,
                            frozenset(showing(stack).keys() - view.slots.keys()),
                            frozenset(evidence.cards),
                            place,
                        )
                        all_cues = together(cues, own, fit(view, stack, len(laid), now, cleared=cleared))
                        if not table:
                            yield from _starts(new, all_cues | {"start_far": 3 * _outlying(evidence)}, position)
                            continue
                        again = [
                            (len(before) + n, (card,)) for n, card in enumerate(stack[: len(kept)]) if card != kept[n]
                        ]
                        went = [(len(picture.cards) - 1 - n, ()) for n in range(lifted)]
                        yield Change(new, all_cues, (*again, *went), (Clear(len(kept)),) * cleared, laid)

    def card_ids(self, picture: Stack) -> Sequence[tuple[int, ...]]:
        return picture.ids

    def mismatch(self, picture: Stack, position: Position, evidence: Evidence) -> Mismatch | None:
        if picture.offset is None or not evidence.seen.cards or picture.unseen:
            return None
        row, view = showing(picture.cards[position.cleared :]), RowView(evidence, picture.offset, picture.known)
        is_put_away = picture.put_away or (position.round_over and len(view.slots) < len(row) - 1)
        # One character that differs is a misreading where the deck is known, and may be a hidden card where it is not.
        if is_put_away or view.misfits({n: shown for n, shown in row.items() if n in view.slots}) <= (
            2 if picture.printed else 1
        ):
            return None
        numbers = range(min(view.slots), max(view.slots) + 1)
        return Mismatch("".join(view.character(n) if n in view.slots else GAP for n in numbers), spelled(row))

    def warnings(self, picture: Stack, position: Position, evidence: Evidence) -> tuple[Message, ...]:
        cards = evidence.seen.cards
        if not position.playing:
            return ()
        if not cards:
            return (message("otto.row_lost"),)
        return (message("otto.row_near_the_edge"),) * any(
            evidence.margin(one.card.centre) < EDGE * evidence.width for one in cards
        )

    def check(self, picture: Stack, position: Position, seats: SeatBearings, evidence: Evidence, now: float) -> Check:
        deck = evidence.seen.deck
        if deck is None or not position.round or deck.empty == (position.pile <= 0):
            return Check()
        return Check({"pile_gone" if deck.empty else "pile_remains": 1})

    def turns(self, player: str, cards: Cards) -> Iterator[Option]:
        yield Option(Play(player, cards), takes=True)
        yield Option(Play(player, cards), cues={"draw_unseen": 1}, owes=True)

    def continued(self, move: Move, cards: Cards, seconds: float) -> Option | None:
        if isinstance(move, Play):
            return Option(
                replace(move, cards=move.cards + cards),
                cues={"continued": 1, "continued_after": math.log(1 + seconds / 6)},
            )
        return Option(Play(move.player, cards)) if isinstance(move, Pass) else None

    def emptied(self, move: Move) -> Move | None:
        return Pass(move.player) if isinstance(move, Play) else None

    def mended(self, position: Position, move: Move, evidence: Evidence) -> Move | None:
        """The deck was of another size than the game was started with, or a pass went unseen."""
        deck = evidence.seen.deck
        is_last = deck is not None and deck.empty and position.pile > 1 and isinstance(move, Pass)
        return Pile(1) if position.pile <= 0 or is_last else None

    def wait(self, step: Step, before: Position) -> float:
        if isinstance(step.move, Pass):  # it is known to be one when the next player draws
            return LAST_TURN_S if step.position.round_over else math.inf
        return GROWING_S * (isinstance(step.move, Play) and not (step.word and step.valid and not step.word.rare))

    def is_guess(self, step: Step, before: Position) -> bool:
        if isinstance(step.move, Pile):
            return abs(before.pile - step.move.count) <= len(before.players)
        is_rare = isinstance(step.move, Play) and step.word is not None and step.word.rare and not step.move.named
        is_void = isinstance(step.move, Play) and not step.valid and step.move.accepted is None
        return is_rare or is_void or step.entry.allowed or (isinstance(step.move, Start) and len(step.cards) > 1)


_view_of = lru_cache(maxsize=16)(RowView)


def _outlying(evidence: Evidence) -> float:
    """From 0 for a row well inside the picture, to 1 at its edge, where box lids and people's own cards lie."""
    margin = max(evidence.margin(one.card.centre) for one in evidence.seen.cards)
    slots = [one.slot for one in evidence.seen.cards]
    is_spread_out = max(slots) - min(slots) + 1 - len(slots) >= SPREAD_OUT
    return min(1.0, max(0.8 * is_spread_out, 2 - margin / evidence.width / 1.2))


def _starts(stack: Stack, cues: dict[str, float], position: Position) -> Iterator[Change[Stack]]:
    """The lowest card was turned up, and the others were played unseen; or the game is joined late."""
    cards = stack.cards
    if sum(card.face.count(UNREAD) for card in cards[-1:]) > 1 or max(showing(cards)) - min(showing(cards)) + 1 < WIDTH:
        return
    if len(cards) <= 3 and not cards[0].slot:
        yield Change(stack, cues, moves=(Start(cards[:1]),), laid=cards[1:])
    elif len(cards) <= 3:
        moved = tuple(replace(card, slot=card.slot - cards[0].slot) for card in cards)
        stack = replace(stack, cards=moved, offset=(stack.offset or 0) - cards[0].slot)
        yield Change(stack, cues, moves=(Start(moved[:1]),), laid=moved[1:])
    else:
        yield from (
            Change(stack, together(cues, {"joined": 1}), moves=(Start(cards, player),)) for player in position.players
        )


def _ids(view: RowView, cards: Cards, beneath: int) -> tuple[tuple[int, ...], ...]:
    ids: list[tuple[int, ...]] = [()] * (beneath + len(cards))
    for number, shown in sorted(showing(cards, beneath).items()):
        if number in view.slots:
            ids[shown.card] += (view.slots[number].id,)
    return tuple(ids)
