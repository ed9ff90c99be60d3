"""What the crawler raises. A page that cannot be loaded is a record, not an exception."""

from enum import StrEnum

from urlcore import hide_password


class Advice(StrEnum):
    """Advice that suits a command or a program. An interface with buttons has its own words."""

    RESUME_OR_START_OVER = "repeat that command to resume it, or use {option} to start over"
    OTHER_STORE_OR_START_OVER = "name another store, or use {option} to start over"
    SIGN_IN_OR_START_OVER = "give the credentials again to resume it, or use {option} to start over"
    SEPARATE_STORES = "give each its own {option}"
    MAKE_STORE = "make one by crawling with {option}"
    REPLACE_STORE = "if the file is damaged, delete it or name another"
    FREE_SPACE = "check its folder and the free disk space, then run the command again"
    AWAIT_SITE = "the crawl is saved, and can resume when the site is back"
    SIGN_IN = "sign in by putting name:password@ before the host, or check the credentials"
    IGNORE_ROBOTS = "use {option} if it is yours"


class CrawlError(Exception):
    """The job cannot start or go on.

    `cause` says what is wrong, with any password hidden, and `advice` what to do. `option` is the
    keyword of the option concerned. The texts have `{option}` where an interface names it.
    """

    def __init__(self, cause: str, advice: str = "", option: str | None = None) -> None:
        self.cause = hide_password(cause)
        super().__init__(self.cause, advice, option)
        self.advice = advice
        self.option = option

    def worded(self, name: str, advice: str | None = None) -> str:
        """The message, with `name` for the option, and with other advice if that is given."""
        text = "; ".join(filter(None, (self.cause, self.advice if advice is None else advice)))
        return text.replace("{option}", name) if self.option else text

    def __str__(self) -> str:
        return self.worded(f"`{self.option}`")


class StoreError(CrawlError):
    """The store file cannot be used."""


class SiteDown(CrawlError):
    """The site has stopped answering. The crawl is left in its store, and can resume."""
