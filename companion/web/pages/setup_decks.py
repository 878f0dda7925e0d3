"""Teaching a deck, and looking after the decks that were taught."""

from flask import Blueprint, Response, abort, render_template, request, url_for

from calibration.calibrator import Calibrator
from calibration.lens import is_within
from calibration.lesson import Lesson
from calibration.survey import survey
from companion.errors import BadInput
from companion.games import catalog
from companion.web import fields
from companion.web.access import host_only
from companion.web.context import service
from companion.web.language import t
from companion.web.pages.setup import game_is_on, picture_of
from companion.web.replies import go, jpeg
from vision.sources.pictures import decode_picture

pages = Blueprint("setup_decks", __name__, url_prefix="/setup/decks")


def with_lesson(template: str, calibrator: Calibrator) -> str:
    lesson = calibrator.lesson
    name = request.form.get("name", calibrator.decks.unused_name(t("setup.first-name")))
    games = [game for game in catalog.GAMES if game.has("camera")]
    return render_template(template, cards=list(lesson.cards.values()), missing=lesson.missing, name=name, games=games)


def take_fixes(lesson: Lesson) -> None:
    for key in list(lesson.cards):
        if (letter := request.form.get(f"letter-{key}")) is not None:
            lesson.fix(key, letter, is_card=key not in request.form.getlist("junk"))


@pages.get("/new")
@host_only
def teach() -> str:
    with service().pipeline.calibrator() as calibrator:
        return with_lesson("setup/teach.html", calibrator)


@pages.post("/new/look")
@host_only
def look() -> str:
    photo = None if fields.text("camera") else request.files.get("photo")  # the form still holds an earlier one
    image = decode_picture(photo.read(), photo.filename).image if photo and photo.filename else None
    if image is None and game_is_on():
        raise BadInput("setup.teach-in-game")
    layout = catalog.find(fields.text("game") or catalog.NAMES[0]).part("camera").LAYOUT
    with service().pipeline.calibrator() as calibrator:
        take_fixes(calibrator.lesson)
        seen = survey(calibrator.reader, picture_of(calibrator) if image is None else image, layout)
        area = calibrator.cameras.area_in(seen.size) if image is None else None
        if not any(is_within(area, card.centre) for card in seen.cards):
            raise BadInput("setup.teach-none")
        calibrator.lesson.add(calibrator.reader, seen, area)
        return with_lesson("setup/lesson.html", calibrator)


@pages.get("/new/<key>.jpg")
@host_only
def shown_crop(key: str) -> Response:
    with service().pipeline.calibrator() as calibrator:
        shown = calibrator.lesson.cards.get(key) or abort(404)
    return jpeg(shown.example.jpeg)


@pages.post("/new")
@host_only
def save() -> Response:
    with service().pipeline.calibrator() as calibrator:
        take_fixes(calibrator.lesson)
        calibrator.decks.teach(request.form.get("name", ""), calibrator.lesson.examples)
        calibrator.lesson = Lesson()
    return go(url_for("setup.show"))


@pages.post("/new/discard")
@host_only
def discard() -> Response:
    with service().pipeline.calibrator() as calibrator:
        calibrator.lesson = Lesson()
    return go(url_for(".teach"))


@pages.get("/<deck_id>")
@host_only
def show(deck_id: str) -> str:
    with service().pipeline.calibrator() as calibrator:
        deck = calibrator.decks.shelf.profiles.get(deck_id) or abort(404)
    examples = sorted(deck.examples, key=lambda example: (not example.corrected, not example.letter, example.letter))
    return render_template("setup/deck.html", deck=deck, examples=examples)


@pages.get("/<deck_id>/example.jpg")
@host_only
def saved_crop(deck_id: str) -> Response:
    with service().pipeline.calibrator() as calibrator:
        deck = calibrator.decks.shelf.profiles.get(deck_id) or abort(404)
    return jpeg(next((example.jpeg for example in deck.examples if example.key == request.args.get("key")), None))


@pages.post("/use")
@host_only
def use() -> Response:
    with service().pipeline.calibrator() as calibrator:
        calibrator.decks.choose(request.args.get("deck_id"))
    return go(url_for("setup.show"))


@pages.post("/<deck_id>/forget")
@host_only
def forget_example(deck_id: str) -> Response:
    with service().pipeline.calibrator() as calibrator:
        calibrator.decks.forget(request.form.get("key", ""))
        remains = deck_id in calibrator.decks.shelf.profiles
    return go(url_for(".show", deck_id=deck_id) if remains else url_for("setup.show"))


@pages.post("/<deck_id>/name")
@host_only
def rename(deck_id: str) -> Response:
    with service().pipeline.calibrator() as calibrator:
        calibrator.decks.rename(deck_id, request.form.get("name", ""))
    return go(url_for("setup.show"))


@pages.post("/<deck_id>/delete")
@host_only
def delete(deck_id: str) -> Response:
    with service().pipeline.calibrator() as calibrator:
        calibrator.decks.delete(deck_id)
    return go(url_for("setup.show"))
