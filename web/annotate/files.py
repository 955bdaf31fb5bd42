"""Tagging an uploaded file word by word, as in the Sorani paper's AGA tool."""

import io
from pathlib import PurePosixPath
from typing import Any

from flask import abort, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import RequestEntityTooLarge

from ...errors import HewalError
from ...review import uploads
from ...review.records import checked_name
from ...review.upload_formats import LARGEST_BYTES, TOO_LARGE
from ..current import store
from .routes import IN_LANGUAGE, blueprint, sender, sent, signed_in, task_page

# The digits, then the row below them for the labels that only Farsi has.
_KEYS = "1234567890QWER"


@blueprint.get(f"{IN_LANGUAGE}/files")
def files_page(language: str, problem: str = "") -> str:
    listed = [each for each in uploads.listing(store()) if each.language == language]
    return task_page("files", language, uploads=listed, problem=problem, largest=LARGEST_BYTES)


@blueprint.post(f"{IN_LANGUAGE}/files")
def upload(language: str) -> ResponseReturnValue:
    request.max_content_length = request.max_form_memory_size = 2 * LARGEST_BYTES
    try:
        file, text = request.files.get("file"), request.form.get("text", "")
        if not (file and file.filename) and not text.strip():
            raise HewalError("Choose a file, or paste some text.")
        name, content = (file.filename, file.read()) if file and file.filename else ("Pasted text", text.encode())
        added = uploads.add(store(), name, content, language, checked_name(signed_in()))
    except RequestEntityTooLarge:
        return files_page(language, f"That {TOO_LARGE}"), 413
    except HewalError as error:
        return files_page(language, str(error)), 400
    return redirect(url_for(".file_page", number=added.id), 303)


@blueprint.get("/files/<int:number>")
def file_page(number: int) -> str:
    upload, _ = uploads.page(store(), number, page := request.args.get("page", 1, type=int))
    *tags, outside = uploads.tags_of(upload.language)
    keys = [*zip(_KEYS, tags, strict=False), ("O", outside)]
    return task_page("file", upload.language, upload=upload, page=page, keys=keys)


@blueprint.post("/files/<int:number>/page")
def file_words(number: int) -> dict[str, Any]:
    return _words(number, sent("page", int))


@blueprint.post("/files/<int:number>/tag")
def tag_word(number: int) -> dict[str, Any]:
    position = sent("position", int)
    try:
        saved = uploads.set_tag(store(), number, position, sent("tag", str), sender(), sent("seen", int))
    except uploads.OvertakenError as error:
        abort(409, str(error))
    return _words(number, position // uploads.PAGE_WORDS + 1) | {"saved": saved}


@blueprint.get("/files/<int:number>/conll")
def download(number: int) -> ResponseReturnValue:
    upload, text = uploads.as_conll(store(), number)
    stem = "".join(filter(str.isprintable, PurePosixPath(upload.name).stem))
    return send_file(io.BytesIO(text.encode()), "text/plain", as_attachment=True, download_name=f"{stem}.conll")


@blueprint.post(f"{IN_LANGUAGE}/files/<int:number>/remove")
def remove_file(language: str, number: int) -> ResponseReturnValue:
    uploads.remove(store(), number)
    return redirect(url_for(".files_page", language=language), 303)


def _words(number: int, page: int) -> dict[str, Any]:
    upload, words = uploads.page(store(), number, page)
    return {"page": page, "revision": upload.revision, "words": [word._asdict() for word in words]}
