"""The name of each reason for leaving a URL out or giving up on it."""

OTHER_SCHEME = "not http(s)"
FILE_FROM_WEB = "file: link on a web page"
OUTSIDE_FOLDER = "outside the folder"
OUTSIDE_PREFIX = "outside the prefix"
EXCLUDED = "excluded"
LOGOUT = "logout link"
NOFOLLOW = "nofollow link"
TOO_DEEP = "depth limit"
URL_TOO_LONG = "URL too long"
REPEATING_PATH = "repeating path segments"
NESTING_PAGE = "repeating path segments under a catch-all page"
QUERY_VARIANTS = "too many query variants"
ROBOTS = "forbidden by robots.txt"
PRIVATE_ADDRESS = "private address"
PAGE_CAP = "page cap"
NOT_REACHED = "not reached"

UNKNOWN_HOST = "host not found"
REFUSED = "connection refused"
TIMEOUT = "timeout"
BODY_TOO_LARGE = "body too large"
TOO_MANY_REDIRECTS = "too many redirects"
REDIRECT_LOOP = "too many redirects (a loop)"
SIGN_ON = "redirects to a sign-on page"
CHALLENGE = "a firewall asks for a browser"
INVALID_URL = "invalid URL"
UNSEEN_FRAGMENT = "fragment not in the page"

#: Failures that a limit caused. The summary counts them beside the URLs that were never tried.
LIMITS = frozenset({TIMEOUT, BODY_TOO_LARGE, TOO_MANY_REDIRECTS, REDIRECT_LOOP})

#: Limits against endless sites. What they leave out may be real pages, so a check is incomplete.
TRAPS = frozenset({URL_TOO_LONG, REPEATING_PATH, NESTING_PAGE, QUERY_VARIANTS})

#: The flag that lets in what a reason left out.
FLAGS = {
    OUTSIDE_PREFIX: "--prefix",
    OUTSIDE_FOLDER: "--prefix",
    TOO_DEEP: "--max-depth",
    URL_TOO_LONG: "--max-url-length",
    REPEATING_PATH: "--max-repeats",
    NESTING_PAGE: "--max-variants",
    QUERY_VARIANTS: "--max-variants",
    ROBOTS: "--ignore-robots on your own site",
    PAGE_CAP: "--max-pages",
    TIMEOUT: "--timeout",
    BODY_TOO_LARGE: "--max-bytes",
    TOO_MANY_REDIRECTS: "--max-redirects",
}
