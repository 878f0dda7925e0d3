"""Every failure reaches the screen as one sentence in its language."""

from flask import Flask, Response, render_template, request
from werkzeug.exceptions import HTTPException

from companion.messages import explain
from companion.textfiles import MEGABYTE
from companion.web.language import language, t
from companion.web.replies import fetched
from vision.errors import CodedError

TOO_LARGE = 413
SENTENCES = {404: "web.not-found", TOO_LARGE: "web.too-large", 500: "web.our-fault"}


def install(app: Flask) -> None:
    app.register_error_handler(CodedError, _bad_input)
    app.register_error_handler(HTTPException, _http_error)


def _bad_input(error: CodedError) -> Response:
    sentence = explain(error, language())
    response = _tell(sentence[:1].upper() + sentence[1:], 400)
    response.headers["X-Cause"] = error.code  # static/js/request.js has a stale sheet drawn again
    return response


def _http_error(error: HTTPException) -> Response:
    status = error.code or 500
    if status == TOO_LARGE and (request.content_length or 0) > (most := request.max_content_length or 0) > MEGABYTE:
        return _tell(t("web.file-too-large", megabytes=most // MEGABYTE), status)
    return _tell(t(SENTENCES.get(status, "web.bad-request")), status)


def _tell(sentence: str, status: int) -> Response:
    if fetched():
        return Response(sentence, status, mimetype="text/plain")
    return Response(render_template("error.html", sentence=sentence), status)
