"""The Flask application: one static page, and the JSON that its script asks for."""

import mimetypes
from typing import Any

from flask import Blueprint, Flask, Response, abort, current_app, request
from werkzeug.exceptions import HTTPException

from crawler.errors import CrawlError
from crawler.web import guard
from crawler.web.form import as_field, read_form, read_page_limit, read_start
from crawler.web.lists import Json, Lists
from crawler.web.messages import FormError, as_sentence
from crawler.web.state import ServerState
from crawler.web.status import read_status

_MEDIA_TYPES = {"csv": "text/csv", "json": "application/json"}

api = Blueprint("api", __name__, url_prefix="/api")


def create_app(state: ServerState, token: str) -> Flask:
    """The application, which answers only requests that have `token` in their query."""
    # Windows may have another type on record, and a browser would then refuse the modules.
    mimetypes.add_type("text/javascript", ".js")
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = 1 << 20
    app.extensions["state"] = state
    app.before_request(lambda: guard.refuse_strangers(token))
    app.after_request(guard.add_headers)
    app.add_url_rule("/", "page", lambda: app.send_static_file("index.html"))
    app.register_blueprint(api)
    return app


@api.get("/status")
def status() -> Json:
    return read_status(_state())


@api.post("/prefix")
def prefix() -> Json:
    """The default prefix of a start that may be half typed."""
    try:
        return {"prefix": as_field(_state().default_prefix(read_start(_body())))}
    except FormError:
        return {"prefix": ""}


@api.post("/start")
def start() -> Json:
    _state().start(read_form(_body()))
    return status()


@api.post("/stop")
def stop() -> Json:
    _state().stop()
    return status()


@api.post("/resume")
def resume() -> Json:
    _state().resume(str(_body().get("start", "")), read_page_limit(_body()))
    return status()


@api.post("/show-<any(saved, unsaved):which>")
def show(which: str) -> Json:
    _state().show(saved=which == "saved")
    return status()


@api.post("/save")
def save() -> Json:
    _state().save(_body().get("new"), _body().get("old"))
    return status()


@api.get("/links")
def links() -> Json:
    return _lists().links(_text("q"), _number("page"))


@api.get("/broken")
def broken() -> Json:
    return _lists().findings(_text("outcome"), _number("page"))


@api.get("/places")
def places() -> Json:
    return _lists().places(_text("outcome"), _text("url"), _number("count"))


@api.post("/tree")
def tree() -> Json:
    root, chosen = str(_body().get("root", "")), _body().get("chosen", {})
    if not isinstance(chosen, dict) or not all(type(n) is int and n >= 0 for n in chosen.values()):
        abort(400, "Give each branch a count of children to show.")
    return _lists().tree(root, chosen)


@api.get("/search")
def search() -> Json:
    return _lists().hits(_text("q"), _number("page"))


@api.get("/<any(links, broken, tree, search):name>.<any(csv, json):kind>")
def download(name: str, kind: str) -> Response:
    text = _lists().download(name, kind, _text("q"), _text("outcome"))
    content = text.encode(errors="backslashreplace")
    headers = {"Content-Disposition": f'attachment; filename="{name}.{kind}"'}
    return Response(content, headers=headers, mimetype=_MEDIA_TYPES[kind])


@api.app_errorhandler(FormError)
def _form_error(error: FormError) -> tuple[Json, int]:
    return {"field": error.field, "message": str(error)}, 400


@api.app_errorhandler(CrawlError)
def _store_error(error: CrawlError) -> tuple[Json, int]:
    return {"field": "status", "message": as_sentence(error)}, 500


@api.app_errorhandler(HTTPException)
def _http_error(error: HTTPException) -> tuple[Json, int] | HTTPException:
    if not request.path.startswith("/api/"):
        return error  # A person is reading this one, so it stays a page.
    return {"field": "status", "message": error.description}, error.code or 500


def _state() -> ServerState:
    state: ServerState = current_app.extensions["state"]
    return state


def _lists() -> Lists:
    is_running, shown = _state().is_running, _state().shown
    if shown is None:
        abort(404, "There is no crawl yet.")
    return Lists(shown, is_running)


def _body() -> dict[str, Any]:
    body = request.get_json()
    if not isinstance(body, dict):
        abort(400, "Send a JSON object.")
    return body


def _text(name: str) -> str:
    return request.args.get(name, "")


def _number(name: str) -> int:
    return max(0, request.args.get(name, 0, type=int))
