"""What routes answer with. static/js/page.js says what a page does with each answer."""

import unicodedata
from io import BytesIO

from flask import Response, request, send_file
from werkzeug.utils import secure_filename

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


def download(content: bytes, name: str, mimetype: str) -> Response:
    safe = secure_filename(unicodedata.normalize("NFKD", name))
    return send_file(BytesIO(content), mimetype, as_attachment=True, download_name=safe)
