import json
import math
from itertools import count
from pathlib import Path
from string import ascii_uppercase

import cv2
import numpy as np
import pytest

from calibration.survey import read_picture
from tools.simulator import artwork, props, tables, wear
from tools.simulator.boxed import BoxedDeck
from tools.simulator.camera import Camera
from tools.simulator.canvas import Canvas
from tools.simulator.decks import Deck, Kind
from tools.simulator.sprites import Role
from vision.cards import NO_LETTER
from vision.errors import VisionError
from vision.layout import ROW, SPIRAL
from vision.reading.reader import Reader
from vision.sources.pictures import load_picture

IMAGES = Path(__file__).parents[3] / "fixtures" / "images"
LABELS = {label["file"]: label for label in json.loads((IMAGES / "labels.json").read_text(encoding="utf-8"))}


@pytest.fixture(scope="module")
def reader():
    return Reader()


def table(things, zoom=1.2, size=(960, 600)):
    canvas = Canvas(Camera(*size, zoom, tilt=10), tables.wood(np.random.default_rng(1), 512), 700)
    for thing in things:
        canvas.lay(*thing)
    return canvas


def deck(seed=11, kind=Kind.CARDS):
    return Deck(np.random.default_rng(seed), kind)


def letters_at(reading, centres):
    return [min(reading.cards, key=lambda card: math.dist(card.centre, centre)).letter for centre in centres]


def left_to_right(reading):
    return [card.letter for card in sorted(reading.cards, key=lambda card: card.x)]


@pytest.mark.parametrize("name", LABELS)
def test_every_card_is_read_once_in_its_place(reader, name):
    label = LABELS[name]
    reading = read_picture(reader, load_picture(IMAGES / name), ROW if label["game"] == "otto" else SPIRAL)
    assert letters_at(reading, label["centres"]) == label["letters"]
    assert len(reading.cards) == len(label["letters"])
    assert reading.sequence == label["sequence"]


@pytest.mark.parametrize("angle", [0, 90, 180, 235])
def test_letters_that_turn_into_each_other_follow_their_neighbours(reader, angle):
    cards, word = deck(), "AMWRNZKCUEHIOQ"
    along = np.array([math.cos(math.radians(angle)), math.sin(math.radians(angle))]) * cards.width * 1.1
    canvas = table([(cards.face(c), *(along * (k - 6.5)), angle) for k, c in enumerate(word)], 1.0, (1100, 1100))
    truths = [truth for truth in canvas.truths() if truth.role is Role.MAIN]
    reading = reader.read(canvas.picture)
    assert "".join(letters_at(reading, [(truth.x, truth.y) for truth in truths])) == word
    assert all(abs((card.angle - angle + 180) % 360 - 180) < 15 for card in reading.cards if card.letter in "MWCU")


def test_spilt_tiles_are_read_each_at_its_own_angle(reader):
    tiles, rng, letters = deck(4, Kind.TILES), np.random.default_rng(0), ascii_uppercase[:12]
    canvas = table(
        [(tiles.face(c), (k - 5.5) * 33, rng.uniform(-60, 60), rng.uniform(0, 360)) for k, c in enumerate(letters)], 2.2
    )
    assert "".join(left_to_right(reader.read(canvas.picture))) == letters


def test_a_card_that_fills_the_picture_is_one_card(reader):
    assert left_to_right(reader.read(table([(deck().face("K"), 0, 0, 5)], zoom=6).picture)) == ["K"]


def test_a_card_with_two_letters_has_both(reader):
    cards = deck()
    canvas = table([(cards.face(text), x, 0, 0) for text, x in (("QU", -80), ("A", 0), ("TH", 80))], zoom=2)
    assert left_to_right(reader.read(canvas.picture)) == ["QU", "A", "TH"]


@pytest.mark.parametrize("pair", ["QU", "TH", "ER"])
def test_two_cards_that_overlap_closely_are_not_one_with_two_letters(reader, pair):
    cards = deck(2)  # its letters nearly fill the cards
    step = max(1.15 * cards.letter_size, 0.5 * (cards.width + cards.letter_size))
    things = [(cards.face(letter), (k - 1.5) * step, 0, 0) for k, letter in enumerate(f"S{pair}A")]
    assert left_to_right(reader.read(table(things).picture)) == list(f"S{pair}A")


def test_an_ornament_beside_a_letter_makes_no_pair(reader):
    for seed in range(12):
        cards = Deck(np.random.default_rng(seed), motif=artwork.confetti)
        picture = table([(cards.face(c), 95 * k - 237, 0, 0) for k, c in enumerate("ERSRER")], 0.9, (560, 160)).picture
        letters = left_to_right(reader.read(cv2.GaussianBlur(picture, (0, 0), 1)))
        assert "E" in letters
        assert [letter for letter in letters if len(letter) > 1] == [], seed


def test_letters_that_differ_from_their_paper_in_hue_alone_are_read(reader):
    cards, ink, paper = deck(), np.array([210, 150, 70]), np.array([70, 190, 70])  # light blue on green
    faces = [cards.face(letter) for letter in "BEARD"]
    for face in faces:
        shade = cv2.normalize(face.image[..., :3].mean(axis=2), None, 0, 1, cv2.NORM_MINMAX)[..., None]
        face.image[..., :3] = ink + (paper - ink) * shade
    picture = table([(face, 90 * k - 180, 0, 0) for k, face in enumerate(faces)]).picture
    assert "".join(left_to_right(reader.read(picture))) == "BEARD"


def test_a_fanned_hand_is_read_by_its_corner_indexes(reader):
    cards = deck(6, Kind.ORNATE)
    turns = zip("BEAR", (-33, -11, 11, 33), strict=True)
    fan = [(cards.face(c), 50 * math.sin(math.radians(a)), 50 - 50 * math.cos(math.radians(a)), a) for c, a in turns]
    assert sorted(left_to_right(reader.read(table(fan, zoom=3.5).picture))) == sorted("BEAR")


def test_backs_and_household_things_are_no_cards(reader):
    rng = np.random.default_rng(3)
    things = [
        (prop(rng, props.PORTABLE), x, -110, 20) for prop, x in zip(props.HOUSEHOLD, (-300, -160, 40, 270), strict=True)
    ]
    things += [(props.keyboard(rng), -200, 130, 0), (props.word_card(rng), 60, 130, 0), (deck().back(), 250, 130, 30)]
    assert reader.read(table(things).picture).cards == ()


def test_the_deck_is_found(reader):
    cards = deck()
    reading = reader.read(table([(cards.back(), 0, 0, 20), (cards.face("F"), 100, 0, 0)]).picture)
    assert math.dist((reading.piles[0].x, reading.piles[0].y), (480, 300)) < 20


def test_a_whole_spiral_seen_from_afar_is_no_deck(reader):
    for name in ("spiral-short.jpg", "spiral-long.jpg"):
        reading = reader.read(load_picture(IMAGES / name))
        widths = [pile.width / math.dist(*reading.cards[0].outline[:2]) for pile in reading.piles]
        assert 0.4 < min(widths) <= max(widths) < 2


@pytest.mark.parametrize("shape", [(480, 640), (1, 1), (3, 900), (900, 9)])
@pytest.mark.parametrize("grey", [0, 255])
def test_a_picture_of_nothing_has_no_cards(reader, shape, grey):
    assert reader.read(np.full((*shape, 3), grey, np.uint8), (ROW if grey else SPIRAL).lettering).cards == ()


def test_a_mirrored_picture_is_noticed_and_read_in_its_own_places(reader):
    label, image = LABELS["spiral-long.jpg"], load_picture(IMAGES / "spiral-long.jpg")
    reading = reader.read(cv2.flip(image, 1))
    assert reading.mirrored
    assert letters_at(reading, [(image.shape[1] - x, y) for x, y in label["centres"]]) == label["letters"]


def test_a_region_gives_its_own_cards_in_the_whole_pictures_places(reader):
    cards = deck()
    picture = table([(cards.face(c), x, 0, 0) for c, x in (("A", -200), ("B", 200))]).picture
    whole = max(reader.read(picture).cards, key=lambda card: card.x)
    (part,) = reader.read(picture, region=(600, 180, 2000, 420), letter_size=whole.size).cards
    assert part.letter == "B"
    assert math.dist(part.centre, whole.centre) < 3


def test_rereading_tells_a_lifted_card_from_one_that_stayed(reader):
    cards = deck()
    things = [(cards.face("A"), -100, 0, 0), (cards.face("B"), 100, 0, 0)]
    before = sorted(reader.read(table(things).picture).cards, key=lambda card: card.x)
    assert [card.letter for card in reader.reread(table(things[:1]).picture, before)] == ["A", NO_LETTER]


def test_a_card_in_glare_is_reported_as_unread_and_told_from_the_bare_table(reader):
    cards = deck()
    faces = [cards.face(letter) for letter in "BEAR"]
    faces[2] = wear.illegible(np.random.default_rng(0), faces[2])
    things = [(face, 90 * k - 135, 0, 0) for k, face in enumerate(faces)]
    found = sorted(reader.read(table(things).picture).cards, key=lambda card: card.x)
    assert [card.letter for card in found] == ["B", "E", NO_LETTER, "R"]
    still_there, gone = (reader.reread(table(lying).picture, found)[2] for lying in (things, things[:2]))
    assert still_there.present > 0.5 > gone.present


def test_small_letters_are_read_and_their_deck_tells_n_from_u_upside_down(reader):
    decks = (BoxedDeck(np.random.default_rng(seed)) for seed in count())
    cards, word = next(one for one in decks if one.case == "small"), "THEBRAND"
    picture = table([(cards.face(letter), 72 * k - 252, 0, 0) for k, letter in enumerate(word)], zoom=1.5).picture
    found = sorted(reader.read(picture).cards, key=lambda card: card.x)
    assert "".join(card.letter for card in found) == word
    assert max(card.size for card in found) < 1.3 * min(card.size for card in found)
    assert "".join(card.letter for card in reader.reread(picture, found[-3:])) == "AND"


def test_embeddings_are_nearest_for_the_same_letter(reader):
    cards = deck()
    picture = table([(cards.face(c), x, 0, a) for c, x, a in (("R", -150, 0), ("R", 0, 130), ("P", 150, 0))]).picture
    found = sorted(reader.read(picture).cards, key=lambda card: card.x)
    first, second, other = reader.embed(reader.crops(picture, found))
    assert first @ second > first @ other + 0.1


def test_a_damaged_model_is_named(tmp_path):
    (tmp_path / "finder.onnx").write_bytes(b"cut short")
    with pytest.raises(VisionError) as raised:
        Reader(models=tmp_path)
    assert raised.value.values == {"name": "finder.onnx"}
