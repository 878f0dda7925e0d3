"""A newcomer photographs a few cards, sees them read, and is told what to change if they are not."""

from flask import Blueprint, render_template

from calibration.advice import advise_on_picture
from calibration.survey import survey
from companion.camera.state import notice_of
from companion.games import catalog
from companion.web import fields
from companion.web.context import service
from companion.web.replies import inline
from vision.sources.pictures import decode_picture

pages = Blueprint("trying", __name__)


@pages.post("/try")
def read() -> str:
    """As the cards of whichever game they look most like."""
    image = decode_picture(*fields.upload("photo")).image
    looks = []
    with service().pipeline.calibrator() as calibrator:
        for layout in (plugin.part("camera").LAYOUT for plugin in catalog.GAMES if plugin.has("camera")):
            with calibrator.deck_in(image, layout):
                seen = survey(calibrator.reader, image, layout)
            looks.append((layout.arrange(seen.reading), seen, layout))
    found, seen, layout = max(looks, key=lambda look: sum(bool(card and card.letter) for card in look[0].order))
    return render_template(
        "photo/tried.html",
        cards=[seen.to_picture(card) for card in found.cards if card.letter],
        advice=[notice_of(advice) for advice in advise_on_picture(image, seen, layout)],
        source=inline(image),
        size=seen.size,
    )
