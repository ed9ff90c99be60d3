"""Keeps out other accounts on this computer, and other sites that are open in the browser.

The token travels in the query of each request. A cookie would not do: a browser sends it to every
port of 127.0.0.1, including those that other accounts listen on.
"""

import hmac
import re

from flask import Response, abort, request

# Any port is allowed, so that a forwarded one works.
_OWN_HOST = re.compile(r"(?i)(?:127\.0\.0\.1|localhost)(?::[0-9]+)?")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none';"
        " frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    # A list of links would otherwise make the browser look up every host in it.
    "X-DNS-Prefetch-Control": "off",
    "Cache-Control": "no-store",
}


def refuse_strangers(token: str) -> None:
    host = request.headers.get("Host", "")
    if not _OWN_HOST.fullmatch(host):
        abort(403, "This page answers only at 127.0.0.1 or localhost.")
    if request.endpoint == "static":
        return  # The scripts and styles are the same for everyone.
    if not hmac.compare_digest(request.args.get("token", "").encode(), token.encode()):
        abort(403, "Open the whole address that the crawler printed when it last started.")
    if request.endpoint == "page":
        return  # A link from elsewhere may open the page, if it has the token.
    is_own_origin = request.headers.get("Origin") in (None, f"http://{host}")
    if not is_own_origin or request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site"):
        abort(403, "Other sites may not use this crawler.")
    # A browser sends this type across sites only with the server's consent, which is never given.
    if request.method == "POST" and not request.is_json:
        abort(415, "Send the request as application/json.")
    if request.method == "POST" and not isinstance(request.get_json(), dict):
        abort(400, "Send a JSON object.")


def add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
