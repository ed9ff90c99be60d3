"""The Flask application: one static page, and the commands that its script sends."""

import mimetypes

from flask import Blueprint, Flask, request
from werkzeug.exceptions import HTTPException

from crawler.errors import CrawlError
from crawler.web import guard, lists
from crawler.web.form import as_field, read_form, read_page_limit, read_start
from crawler.web.messages import FormError, as_sentence
from crawler.web.state import ServerState, current_state
from crawler.web.status import Json, read_status

api = Blueprint("commands", __name__)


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
    app.register_blueprint(api, url_prefix="/api")
    app.register_blueprint(lists.api, url_prefix="/api")
    return app


@api.get("/status")
def status() -> Json:
    return read_status(current_state())


@api.post("/prefix")
def prefix() -> Json:
    """The default prefix of a start that may be half typed."""
    try:
        start = read_start(request.get_json().get("start", ""))
        return {"prefix": as_field(current_state().default_prefix(start))}
    except FormError:
        return {"prefix": ""}


@api.post("/start")
def start() -> Json:
    current_state().start(*read_form(request.get_json()))
    return status()


@api.post("/stop")
def stop() -> Json:
    current_state().stop()
    return status()


@api.post("/resume")
def resume() -> Json:
    fields = request.get_json()
    current_state().resume(str(fields.get("start", "")), read_page_limit(fields))
    return status()


@api.post("/show-<any(saved, unsaved):which>")
def show(which: str) -> Json:
    current_state().show(saved=which == "saved")
    return status()


@api.post("/save")
def save() -> Json:
    revisions = request.get_json()
    current_state().save(revisions.get("new"), revisions.get("old"))
    return status()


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
