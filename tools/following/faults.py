"""How the watcher erred on filmed games, as samples that a sketch draws from."""

import json
import lzma
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import cattrs
import numpy as np

from tools.following.recording import Recording
from tools.following.truth import TrueCard, TrueTouch, true_cards, true_touches
from tools.simulator.films.film import Film
from vision.observation import Colour, Observation, Touch, apart

FILE = Path(__file__).parent / "faults.json.xz"
IN_PLAY = 0.8  # of the way to the picture's edge
SAME_TOUCH = 1.2  # card widths
LONG_ENOUGH_S = 4.0  # for a card to lie, so that it could have been read


@dataclass(frozen=True)
class CardFault:
    delay: float = 0.5  # from being laid until it was on the map
    confidence: float = 1.0
    misread: bool = False
    mark_missed: bool = False  # if it had one


@dataclass(frozen=True)
class TouchFault:
    kind: str  # as in `TrueTouch`
    found: bool = True
    off: tuple[float, float] = (0.0, 0.0)  # in card widths
    turned: float | None = 0.0  # degrees; None if no arm was found
    tints: tuple[Colour | None, ...] = ((0.0, 0.0, 0.0),) * 3  # against that person's usual colours
    carried: float | None = None
    same_hand: bool = True  # it was followed from its previous stop


@dataclass(frozen=True)
class Faults:
    """Of one film, since a bad picture spoils much at once."""

    game: str
    cards: tuple[CardFault, ...]
    touches: tuple[TouchFault, ...]
    strays: tuple[TouchFault, ...]  # where no hand stopped; `off` is from the deck, and `turned` the bearing
    seconds: float
    deck_found: float  # when


def load_faults() -> list[Faults]:
    return cattrs.structure(json.loads(lzma.decompress(FILE.read_bytes())), list[Faults])


def save_faults(faults: list[Faults]) -> None:
    FILE.write_bytes(lzma.compress(json.dumps(cattrs.unstructure(faults)).encode()))


def faults_of(film: Film, recording: Recording) -> Faults:
    seen = recording.observations
    width = float(np.median([observation.card_width for observation in seen]))
    reported = list({touch.id: touch for observation in seen for touch in observation.touches}.values())
    stops = true_touches(film)
    pairs = [(stop, _nearest(stop, reported, width)) for stop in stops]
    deck = next(((observation.time, observation.deck) for observation in seen if observation.deck), None)
    strays = [
        TouchFault(
            "stray",
            True,
            _off(touch, deck[1].centre, width),
            touch.arm.bearing if touch.arm else None,
            (),
            touch.carried,
        )
        for touch in reported
        if deck and math.dist(touch.place, deck[1].centre) < 6 * width
        if not any(_meets(stop, touch, width) for stop in stops)
    ]
    lasting = (card for card in true_cards(film) if card.until - card.since > LONG_ENOUGH_S)
    cards = (_card_fault(card, seen) for card in lasting if seen[0].off_centre(card.card.centre) < IN_PLAY)
    found = round(deck[0], 1) if deck else seen[-1].time
    return Faults(
        film.game.header.game, tuple(cards), tuple(_touch_faults(pairs, width)), tuple(strays), seen[-1].time, found
    )


def _card_fault(card: TrueCard, seen: tuple[Observation, ...]) -> CardFault:
    looks = [
        (observation.time, lying)
        for observation in seen
        if observation.read and card.since <= observation.time < min(card.until, card.since + 4 * LONG_ENOUGH_S)
        for lying in observation.cards
        if math.dist(lying.card.centre, card.card.centre) < 0.7 * card.card.size
    ]
    if not looks:
        return CardFault(4 * LONG_ENOUGH_S)
    last = looks[-1][1]
    first = next(time for time, lying in looks if lying.id == last.id)
    factors = [factor for _, factor in last.marks]
    mark_missed = card.mark > 1 and 2 * factors.count(card.mark) < len(factors)
    return CardFault(
        round(first - card.since, 1), round(last.card.confidence, 2), last.card.letter != card.card.letter, mark_missed
    )


def _touch_faults(pairs: list[tuple[TrueTouch, Touch | None]], width: float) -> Iterator[TouchFault]:
    arms = [(stop.seat, touch.arm) for stop, touch in pairs if touch and touch.arm]
    hands: dict[int, int] = {}  # the watcher's, by the true one
    for stop, touch in pairs:
        if touch is None:
            yield TouchFault(stop.kind, found=False)
            continue
        tints = []
        for part, colour in enumerate(touch.arm.colours if touch.arm else ()):
            usual = [own for seat, arm in arms if seat == stop.seat and (own := arm.colours[part])]
            tints.append(colour and tuple((colour - np.median(usual, axis=0)).round(2).tolist()))
        turned = round(apart(touch.arm.bearing, stop.bearing)) if touch.arm else None
        same_hand, hands[stop.hand] = hands.get(stop.hand, touch.hand) == touch.hand, touch.hand
        yield TouchFault(
            stop.kind, True, _off(touch, stop.place, width), turned, tuple(tints), touch.carried, same_hand
        )


def _meets(stop: TrueTouch, touch: Touch, width: float) -> bool:
    overlaps = touch.start < stop.until + 0.2 and touch.end > stop.start - 0.2
    return overlaps and math.dist(touch.place, stop.place) < SAME_TOUCH * width


def _nearest(stop: TrueTouch, touches: list[Touch], width: float) -> Touch | None:
    middle = fmean((stop.start, stop.until))
    near = (touch for touch in touches if _meets(stop, touch, width))
    return min(near, key=lambda touch: abs(fmean((touch.start, touch.end)) - middle), default=None)


def _off(touch: Touch, place: tuple[float, float], width: float) -> tuple[float, float]:
    return round((touch.x - place[0]) / width, 2), round((touch.y - place[1]) / width, 2)
