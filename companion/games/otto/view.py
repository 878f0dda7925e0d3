"""Otto's row, redrawn as the stack of strips that it is."""

import re
from dataclasses import dataclass, replace
from string import ascii_uppercase

from companion.errors import BadInput
from companion.games.otto.row import WIDTH, Pair, Strip, showing, strip_of, touching_slots
from companion.games.otto.scoring import spans
from companion.printing import decks
from companion.rules.moves import Card
from companion.rules.notation import capitals
from companion.rules.position import Hint
from companion.rules.state import Game
from companion.web import fields
from companion.web.context import current_game
from companion.web.game_view import Board, DrawnCharacter, GameView, Key
from companion.web.language import t
from companion.words import Judge
from vision.signs import BUTTERFLY, UNREAD

CLOSEUP_SLOTS = 12
FACTORS = (1, 2, 3)
UNMARKED = Strip(Pair(""), Pair(""))
PARTLY_TYPED_PAIR = re.compile(r"[A-Z?_]{0,2}")
LENGTHS = range(3, 13)  # of the words for which a place is offered
MOST_OFFERED = 8


@dataclass(frozen=True)
class Slot:
    number: int
    glyph: DrawnCharacter
    mark: int


@dataclass(frozen=True)
class Layer:
    """A card in the stack, with those of its characters that still show."""

    first_slot: int
    depth: int
    new: bool
    slots: list[Slot]


class OttoView(GameView):
    template = "otto/view.html"
    counts_pile = True
    slides = True
    hint_label, finish_note = "web_words.best-play", "web_turns.finish-points"
    usual_points = tuple(sorted({letters * factor for letters in range(3, 9) for factor in (1, 2, 3, 4, 6)}))

    def glyphs(self, board: Board) -> list[DrawnCharacter]:
        slots = (slot for layer in self.layers(board) for slot in layer.slots)
        return [slot.glyph for slot in sorted(slots, key=lambda slot: slot.number)]

    def characters(self, card: Card) -> tuple[str, ...]:
        strip = strip_of(card.face)
        return tuple(strip.left.characters + strip.right.characters)

    def corrections(self, card: Card, at: int) -> list[Key]:
        strip = strip_of(card.face)
        side, within = divmod(at, 2)
        pair = (strip.left, strip.right)[side]

        def face_with(changed: Pair) -> str:
            return str(Strip(strip.left, changed) if side else Strip(changed, strip.right))

        def lettered(letter: str) -> Pair:
            return replace(pair, characters=pair.characters[0] + letter if within else letter + pair.characters[1])

        return [
            *(Key(letter, face_with(lettered(letter))) for letter in ascii_uppercase + BUTTERFLY),
            *(Key(f"x{mark}", face_with(replace(pair, mark=mark))) for mark in FACTORS if mark != pair.mark),
            Key("←", f"{card.face}@{card.slot - 1}"),
            Key("→", f"{card.face}@{card.slot + 1}"),
        ]

    def typed_cards(self) -> str:
        """A pair that is still being typed has unread characters, so that the preview can follow each key.

        A mark that nobody chose is the printed card's.
        """
        if not all(
            PARTLY_TYPED_PAIR.fullmatch(capitals(pair)) for side in ("left", "right") for pair in fields.texts(side)
        ):
            raise BadInput("otto.not-a-pair")
        columns = (fields.texts(name) for name in ("left", "left_mark", "right", "right_mark", "slot"))
        printed, cards = _printed(), []
        for left, left_mark, right, right_mark, slot in zip(*columns, strict=False):
            strip = printed.get(capitals(left + right), UNMARKED)
            pairs = ((left, left_mark or strip.left.mark), (right, right_mark or strip.right.mark))
            face = "-".join(f"{characters:{UNREAD}<2}{str(mark).replace('1', '')}" for characters, mark in pairs)
            cards += [f"{face}@{slot or 0}"] if left or right else []
        return " ".join(cards)

    def printed_cards(self) -> list[Strip]:
        """Those of the printed deck that begin as the last card that is being typed, until that one is whole."""
        typed = capitals("".join([*fields.texts("left")[-1:], *fields.texts("right")[-1:]]))
        fitting = (strip for letters, strip in _printed().items() if typed != letters and letters.startswith(typed))
        return list(fitting)[:MOST_OFFERED] if typed else []

    def places(self, game: Game, board: Board, judge: Judge) -> list[Hint]:
        """Where the last of the board's new cards makes a word, best first. With secret bluffs that is not told."""
        house, cards = game.header.house, board.cards[len(board.cards) - board.new :]
        table, found = board.cards[: len(board.cards) - board.new], []
        if house.secret_bluffs or not cards or any(UNREAD in card.face for card in cards):
            return []
        for slot in touching_slots((*table, *cards[:-1])):
            laid = (*cards[:-1], replace(cards[-1], slot=slot))
            words = (
                (judge.best_match(span.pattern), span)
                for span in spans(table, laid, LENGTHS, best_mark=house.best_mark)
            )
            hint = next((Hint(word, laid, span) for word, span in words if word), None)
            found += [hint] if hint and not judge.is_offensive(hint.word) else []
        return sorted(found, key=lambda hint: (-hint.span.points, judge.rank(hint.word)))[:MOST_OFFERED]

    def window(self, board: Board) -> range:
        """The slots of a preview. They stay put while a card is dragged, until it reaches their edge."""
        if (first := fields.optional_number("window")) is None or not board.new:
            return self.latest_part(board)
        slot = board.cards[-1].slot
        first = min(slot, max(first, slot + WIDTH - CLOSEUP_SLOTS))
        return range(first, first + CLOSEUP_SLOTS)

    def tips(self, game: Game) -> list[str]:
        if game.position.pile <= len(game.position.players):
            return [t("otto.take-a-card"), t("otto.last-turns")]
        return [t("otto.take-a-card")]

    def layers(self, board: Board) -> list[Layer]:
        """Lowest first."""
        layers = [Layer(card.slot, index, board.is_new(index), []) for index, card in enumerate(board.cards)]
        for number, shown in showing(board.cards).items():
            glyph = DrawnCharacter(shown.character, board.is_lit(number), board.is_new(shown.card))
            layers[shown.card].slots.append(Slot(number, glyph, shown.mark))
        return layers

    def whole_row(self, board: Board) -> range:
        slots = [card.slot for card in board.cards] or [0]
        return _widened(min(slots), max(slots) + WIDTH)

    def latest_part(self, board: Board) -> range:
        """The slots around the latest cards and their word."""
        row = self.whole_row(board)
        if len(row) <= CLOSEUP_SLOTS:
            return row
        slots = [card.slot for card in board.cards[-max(1, board.new) :]]
        start, stop = min(slots), max(slots) + WIDTH
        if board.word:
            start, stop = min(start, board.word.start), max(stop, board.word.stop)
        return _widened(start, stop)


def _printed() -> dict[str, Strip]:
    """The printed decks of the game's languages, by each card's characters."""
    languages = reversed(current_game().header.house.languages)
    strips = (strip_of(face) for language in languages for face in decks.faces("otto", language))
    return {strip.left.characters + strip.right.characters: strip for strip in strips}


def _widened(start: int, stop: int) -> range:
    missing = max(0, CLOSEUP_SLOTS - (stop - start))
    return range(start - missing // 2, stop + missing - missing // 2)


VIEW = OttoView()
