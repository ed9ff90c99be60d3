"""The core's public calls, under the types that `_calls.pyi` gives them."""

from functools import cache, partial
from importlib import import_module

from urlcore._backend import core
from urlcore._blocklist import Blocklist as Blocklist

core.set_column_loader(cache(partial(import_module, "urlcore._columns")))

Canonicalizer = core.Canonicalizer
canonicalize = core.canonicalize
domain = core.domain
find_urls = core.find_urls
fingerprint = core.fingerprint
from_request = core.from_request
hide_password = core.hide_password
parts = core.parts
query_params = core.query_params
unquote = core.unquote
why_invalid = core.why_invalid
