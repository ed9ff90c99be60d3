"""Words the crawler's errors for the page, and ties each to the field that it is about."""

from collections.abc import Iterator
from contextlib import contextmanager

from crawler.errors import Advice, CrawlError
from crawler.options import flag_of
from urlcore import InvalidURL

_START_OVER = "press Ready to start over"
_ADVICE: dict[str, str] = {
    Advice.RESUME_OR_START_OVER: _START_OVER,
    Advice.OTHER_STORE_OR_START_OVER: _START_OVER,
    Advice.SEPARATE_STORES: _START_OVER,
    Advice.SIGN_IN_OR_START_OVER: "start the crawler with them again",
    Advice.MAKE_STORE: "restart the crawler",
    Advice.REPLACE_STORE: "the data may be damaged",
    Advice.FREE_SPACE: "check the free disk space, then try again",
    Advice.AWAIT_SITE: "press Continue when the site is back",
    Advice.IGNORE_ROBOTS: "start the crawler with {option} if it is yours",
}


class FormError(Exception):
    """A message to show beside `field`. The field "status" is the line under the form."""

    def __init__(self, field: str, message: str | Exception) -> None:
        super().__init__(as_sentence(message))
        self.field = field


@contextmanager
def blame(field: str) -> Iterator[None]:
    """Show any error of the block beside `field`."""
    try:
        yield
    except (CrawlError, InvalidURL, OSError) as error:
        raise FormError(field, error) from None


def as_sentence(message: str | Exception) -> str:
    text = str(message)
    if isinstance(message, CrawlError):
        name = "the prefix" if message.option == "prefix" else flag_of(message.option or "")
        text = message.worded(name, _ADVICE.get(message.advice))
    first = text.partition(" ")[0]
    if first.isalpha():  # An address or a file name keeps its case.
        text = text[:1].upper() + text[1:]
    return text + "." * (not text.endswith("."))
