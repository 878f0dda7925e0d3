"""What routes answer with. static/js/page.js says what a page does with each answer."""

import base64
import unicodedata
from io import BytesIO

import cv2
from flask import Response, request, send_file
from werkzeug.utils import secure_filename

from companion.camera.privacy import as_jpeg, for_a_screen
from vision.cards import Image

SEE_OTHER = 303
NO_CONTENT = 204


def fetched() -> bool:
    return "X-Fetched" in request.headers


def done() -> Response:
    return Response(status=NO_CONTENT)


def go(url: str) -> Response:
    """Sends the browser to another page. A script would follow a redirect unseen, so it is only told the way."""
    return Response(status=NO_CONTENT if fetched() else SEE_OTHER, headers={"Location": url})


def jpeg(content: bytes | None) -> Response:
    return Response(content, mimetype="image/jpeg") if content else done()


def inline(image: Image) -> str:
    """A small JPEG in the page itself, since browsers cannot show every format that phones take."""
    return f"data:image/jpeg;base64,{base64.b64encode(as_jpeg(for_a_screen(image, cv2.INTER_AREA))).decode()}"


def download(content: bytes, name: str, mimetype: str) -> Response:
    safe = secure_filename(unicodedata.normalize("NFKD", name))
    return send_file(BytesIO(content), mimetype, as_attachment=True, download_name=safe)
