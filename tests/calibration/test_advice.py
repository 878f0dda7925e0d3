"""Each piece of advice fires on a table with that one flaw, and stays quiet on one that comes close to it."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.advice import advise
from calibration.lens import Lens, size_of
from calibration.plane import Plane
from calibration.survey import Survey
from companion.messages import LOCALES, english
from tests.support.calibration import deck, table, with_glare
from vision.cards import FoundPile, Reading
from vision.layout import ROW

ZOOM = 22 / deck().letter_size  # letters of 22 pixels


def aim(
    change=lambda image: image,
    *,
    zoom=1,
    tilt=0,
    at=(0, 0),
    size=(1280, 720),
    mirrored=False,
    cards=None,
    unread=0,
    **more,
):
    """The advice for a table that was read without a fault."""
    image, truth = table(zoom=zoom * ZOOM, tilt=tilt, at=at, size=size)
    plane = Plane(tilt) if tilt > 30 else None
    lens = Lens.over(size, plane, mirrored=mirrored)
    seen = tuple(map(lens.to_view, truth[:cards]))
    seen = tuple(replace(card, ranked=(("", 1.0),)) if k < unread else card for k, card in enumerate(seen))
    piles = (FoundPile(*np.mean([card.centre for card in seen], axis=0), 40, 1.0),) if seen else ()
    image = change(image)
    return advise(
        image, Survey(Reading(seen, piles=piles), lens.view(image), size_of(image), lens, plane, mirrored), **more
    )


def noisy(image):
    return np.clip(image + np.random.default_rng(0).normal(0, 5, image.shape), 0, 255).astype(np.uint8)


def with_white_paper(image):
    return cv2.rectangle(image.copy(), (60, 60), (260, 320), (255, 255, 255), -1)


def middle(down, across=200):
    return tuple((640 + x * across, 360 + y * down) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1)))


CASES = {
    "dark": (lambda: aim(lambda image: image // 5), lambda: aim(lambda image: image // 2)),
    "no_cards": (lambda: aim(cards=0), lambda: aim(cards=1)),
    "small": (lambda: aim(zoom=0.6), lambda: aim(zoom=0.8)),
    "blurred": (
        lambda: aim(lambda image: noisy(cv2.GaussianBlur(image, (0, 0), 2.8))),
        lambda: aim(lambda image: noisy(cv2.GaussianBlur(image, (0, 0), 0.9))),
    ),
    "glare": (lambda: aim(lambda image: with_glare(image, 300, 200)), lambda: aim(with_white_paper)),
    "steep": (lambda: aim(tilt=68, zoom=1.5), lambda: aim(tilt=58, zoom=1.5)),
    "straightened": (lambda: aim(tilt=50), lambda: aim(tilt=20)),
    "mirrored": (lambda: aim(mirrored=True), aim),
    "no_room_spiral": (lambda: aim(zoom=2.4), lambda: aim(zoom=1.2)),
    "no_room_row": (lambda: aim(zoom=2.2, layout=ROW), lambda: aim(zoom=1.5, layout=ROW)),
    "tight_area": (lambda: aim(area=middle(200)), lambda: aim(zoom=2.4, area=middle(350, 630))),
    "hard_to_read": (lambda: aim(unread=3), lambda: aim(unread=2)),
    "off_centre": (lambda: aim(at=(0, 220 / ZOOM)), lambda: aim(at=(150 / ZOOM, 0))),
}


def codes(found):
    return [advice.code.removeprefix("advice.") for advice in found.advice]


@pytest.mark.parametrize(
    "name", [code.removeprefix("advice.") for code in english(LOCALES) if code.startswith("advice.")]
)
def test_it_fires_for_its_flaw_and_only_then(name):
    flawed, nearly = CASES[name]
    assert name in codes(flawed())
    assert name not in codes(nearly())


def test_a_good_table_gets_no_advice_and_a_count_of_its_room():
    found = aim(noisy)
    assert (found.advice, found.cards) == ((), 9)
    assert found.room > aim(zoom=1.4).room > 0


def test_a_black_frame_is_dark_and_nothing_else():
    assert codes(aim(lambda image: image * 0, cards=0)) == ["dark"]


def test_glare_is_shown_where_it_is_unless_that_is_outside_the_play_area():
    (advice,) = aim(lambda image: with_glare(image, 320, 180)).advice
    assert advice.spots[0][:2] == pytest.approx((0.25, 0.25), abs=0.02)
    area = ((400, 0), (1280, 0), (1280, 720), (400, 720))
    assert "glare" not in codes(aim(lambda image: with_glare(image, 320, 180), area=area))


def test_overexposed_cards_are_no_glare():
    assert "glare" not in codes(aim(lambda image: cv2.convertScaleAbs(image, alpha=1.5)))


def test_a_row_needs_larger_letters_for_the_sake_of_its_marks():
    def is_small(**how):
        return "advice.small" in [advice.code for advice in aim(**how).advice]

    assert is_small(zoom=0.85, layout=ROW)
    assert not is_small(zoom=0.85)
    assert not is_small(zoom=1.1, layout=ROW)
