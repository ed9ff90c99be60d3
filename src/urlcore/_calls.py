"""The core's public calls, under the types that `_calls.pyi` gives them."""

from urlcore._backend import core

Canonicalizer = core.Canonicalizer
canonicalize = core.canonicalize
fingerprint = core.fingerprint
parts = core.parts
