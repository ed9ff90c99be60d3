"""The two forms of the package, and comparing what they answer."""

from tests import forms

COMPILED, FALLBACK = map(forms.load, forms.FORMS)


def outcome(call, *arguments, **options):
    """The result, or the words of the refusal. Any other exception is a find."""
    try:
        return call(*arguments, **options)
    except (COMPILED.InvalidURL, FALLBACK.InvalidURL) as error:
        return Refused(error)


class Refused:
    def __init__(self, error):
        self.row = error.row
        self.message = str(error)

    def __eq__(self, other):
        return isinstance(other, Refused) and self.message == other.message

    def __repr__(self):
        return self.message


def expect_same(found, expected):
    if found != expected:
        raise AssertionError(f"\n   found {found!a}\nexpected {expected!a}")
