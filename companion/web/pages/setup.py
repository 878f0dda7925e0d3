"""Set-up: aiming advice, the play area and the saved camera profiles."""

from flask import Blueprint, Response, jsonify, render_template, request, url_for

from calibration.calibrator import Calibrator
from calibration.lens import frame_corners, size_of
from companion.camera.privacy import aiming_picture, as_jpeg, frosted
from companion.camera.state import Status
from companion.errors import BadInput
from companion.web.access import host_only, is_host
from companion.web.context import service
from companion.web.replies import go, jpeg
from vision.cards import Image
from vision.sources.choose import BROWSER

pages = Blueprint("setup", __name__, url_prefix="/setup")

FIRST_CORNERS = ((0.1, 0.1), (0.9, 0.1), (0.9, 0.9), (0.1, 0.9))


def game_is_on() -> bool:
    game = service().snapshot().game
    return game is not None and not game.settled


def table_picture(calibrator: Calibrator) -> Image | None:
    """None where the last frame is of the demo, or of a camera that has gone."""
    camera, current = service().feed.state, service().current
    is_table = camera.status in (Status.WATCHING, Status.ENDED) and camera.name == calibrator.cameras.name
    return calibrator.picture if is_table and not (current and current.demo) else None


def picture_of(calibrator: Calibrator) -> Image:
    if (picture := table_picture(calibrator)) is None:
        raise BadInput("setup.no-picture")
    return picture


@pages.get("")
@host_only
def show() -> str:
    with service().pipeline.calibrator() as calibrator:
        cameras, decks = calibrator.cameras, calibrator.decks
        return render_template(
            "setup/page.html",
            BROWSER=BROWSER,
            cameras=cameras,
            decks=decks,
            camera_profiles=reversed(cameras.shelf.profiles.values()),
            deck_profiles=reversed(decks.shelf.profiles.values()),
        )


@pages.get("/advice")
def advice() -> Response:
    status = service().pipeline.status
    parts = {
        "aiming-advice": render_template(
            "setup/advice.html", status=status, notices=status.notices if is_host() else ()
        ),
        "aiming-room": render_template("setup/room.html", aim=status.aim),
    }
    return jsonify(parts=parts, spots=[spot for advised in status.advice for spot in advised.spots])


@pages.get("/area")
@host_only
def area() -> str:
    with service().pipeline.calibrator() as calibrator:
        known, has_picture = calibrator.cameras.in_use, table_picture(calibrator) is not None
    return render_template("setup/area.html", corners=(known and known.area) or FIRST_CORNERS, has_picture=has_picture)


@pages.get("/picture.jpg")
@host_only
def picture() -> Response:
    """All that the camera sees, not straightened. During a game it is frosted, since someone's cards may be in it."""
    with service().pipeline.calibrator() as calibrator:
        image = picture_of(calibrator)
    image = aiming_picture(image, frame_corners(size_of(image)))
    return jpeg(as_jpeg(frosted(image) if game_is_on() else image))


@pages.post("/area")
@host_only
def mark_area() -> Response:
    corners = list(zip(request.form.getlist("x", float), request.form.getlist("y", float), strict=False))
    with service().pipeline.calibrator() as calibrator:
        calibrator.cameras.mark_area(picture_of(calibrator), None if "whole" in request.form else corners)
    return go(url_for(".show"))


@pages.post("/cameras/<profile_id>/use")
@host_only
def use_camera(profile_id: str) -> Response:
    with service().pipeline.calibrator() as calibrator:
        calibrator.cameras.use_anyway(picture_of(calibrator), profile_id)
    return go(url_for(".show"))


@pages.post("/cameras/<profile_id>/forget")
@host_only
def forget_camera(profile_id: str) -> Response:
    with service().pipeline.calibrator() as calibrator:
        calibrator.cameras.delete(profile_id)
    return go(url_for(".show"))
