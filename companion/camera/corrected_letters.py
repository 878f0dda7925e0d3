"""Teaches the reader the letters that people correct in a game, for that game, and takes it back on an undo."""

import re
from dataclasses import dataclass, replace

from companion.camera.pipeline import Followed, Pipeline
from companion.rules.state import Game, Step
from vision.cards import FoundCard, Image
from vision.errors import VisionError
from vision.signs import UNREAD

LETTER_PAIR = re.compile(r"[A-Z?_]{2}")
TURNS_KEPT = 30
PATCH_REACH = 3.0  # letter heights to each side of a card's letter
MOST_CORRECTED = 2  # when more letters of one turn differ, the camera had the wrong cards, not the wrong letters


@dataclass(frozen=True, eq=False)
class Sample:
    patch: Image
    card: FoundCard  # in the patch's pixels


class CorrectedLetters:
    """Works between frames, so that no correction waits for the reader."""

    def __init__(self, pipeline: Pipeline, game_id: str) -> None:
        self._pipeline = pipeline
        self._game_id = game_id
        self._samples: dict[str, tuple[Sample, ...]] = {}
        self._taught: dict[tuple[str, int], str] = {}
        self._revision = -1

    def update(self, followed: Followed, game: Game) -> None:
        if self._revision < 0:
            with self._pipeline.calibrator() as calibrator:
                calibrator.decks.forget_corrections()  # another game may have another deck
        seen = {lying.id: lying for lying in followed.frame.observation.cards} if followed.evidence else {}
        for evidence in followed.evidence:
            # What a card was first read as is what a correction is measured against.
            is_corrected = any(turn == evidence.turn for turn, _ in self._taught)
            if not is_corrected and all(card in seen and not seen[card].covered for card in evidence.cards):
                self._samples[evidence.turn] = tuple(cut(followed.frame.image, seen[id].card) for id in evidence.cards)
        for turn in list(self._samples)[:-TURNS_KEPT]:
            del self._samples[turn]
        if game.revision != self._revision or followed.evidence:
            self._revision = game.revision
            self._teach(game)

    def _teach(self, game: Game) -> None:
        for turn, samples in self._samples.items():
            step = game.find(turn)
            due = corrected_letters(step, samples) if step else {}
            for index, sample in enumerate(samples):
                if due.get(index) != self._taught.get((turn, index)):
                    self._learn(turn, index, sample, due.get(index))

    def _learn(self, turn: str, index: int, sample: Sample, letter: str | None) -> None:
        key = f"{turn} {index}"
        with self._pipeline.calibrator() as calibrator:
            try:
                if letter is None:
                    del self._taught[turn, index]
                    calibrator.decks.forget(key)
                else:
                    self._taught[turn, index] = letter
                    calibrator.decks.correct(self._game_id, key, sample.patch, sample.card, letter)
            except VisionError:  # no letter that the reader knows
                return


def corrected_letters(step: Step, samples: tuple[Sample, ...]) -> dict[int, str]:
    """Where a person's letters differ from the camera's, if it is plain which card is which."""
    if not any(part.startswith("card") for part in step.entry.pinned):
        return {}
    read, true = [sample.card.letter for sample in samples], [card.face for card in step.cards]
    if len(read) != len(true):
        true = with_pairs_corrected(read, step)
    elif any(card.read and card.face == card.read != letter for card, letter in zip(step.cards, read, strict=True)):
        return {}  # nobody changed that card, so these samples are of other ones
    wrong = {index: face for index, face in enumerate(true) if face != read[index] and UNREAD not in face}
    is_misreading = len(wrong) <= MOST_CORRECTED and sorted(true) != sorted(read)
    return wrong if is_misreading else {}


def with_pairs_corrected(read: list[str], step: Step) -> list[str]:
    """Where a card bears several characters, a corrected pair is found by what it was read as, if only one was."""
    true, row = list(read), "".join(letter if len(letter) == 1 else UNREAD for letter in read)
    for card in step.cards:
        for was, now in zip(LETTER_PAIR.findall(card.read), LETTER_PAIR.findall(card.face), strict=False):
            if was != now and 0 <= (start := row.find(was)) == row.rfind(was):
                true[start : start + len(was)] = now
    return true


def cut(image: Image, card: FoundCard) -> Sample:
    reach = round(PATCH_REACH * card.size) + 1
    left, top = max(0, round(card.x) - reach), max(0, round(card.y) - reach)
    outline = tuple((x - left, y - top) for x, y in card.outline)
    patch = image[top : top + 2 * reach, left : left + 2 * reach].copy()
    return Sample(patch, replace(card, x=card.x - left, y=card.y - top, outline=outline))
