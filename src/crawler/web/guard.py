"""Keeps other sites from starting a crawl or reading its results through the user's browser."""

import re

from flask import Response, abort, request

# Any port, so that a forwarded one works. A name that another site controls can never match.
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


def refuse_strangers() -> None:
    host = request.headers.get("Host", "")
    if not _OWN_HOST.fullmatch(host):
        abort(403, "This page answers only at 127.0.0.1 or localhost.")
    if request.endpoint == "page":
        return  # Any site may link here: the page itself holds no results.
    is_own_origin = request.headers.get("Origin") in (None, f"http://{host}")
    if not is_own_origin or request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site"):
        abort(403, "Other sites may not use this crawler.")
    # A browser sends this type across sites only with the server's consent, which is never given.
    if request.method == "POST" and not request.is_json:
        abort(415, "Send the request as application/json.")


def add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
