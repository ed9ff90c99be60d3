import errno
import io
import os

import pytest

from urlcore.files.pipes import is_closed_pipe, is_regular_file


class SeekableAsOnWindows(io.FileIO):
    def seekable(self):
        return True


def test_a_pipe_is_no_regular_file_even_if_it_claims_to_be_seekable():
    reader, writer = os.pipe()
    with SeekableAsOnWindows(reader) as pipe, open(writer, "wb"), open(__file__, "rb") as file:
        assert (is_regular_file(pipe), is_regular_file(file)) == (False, True)


@pytest.mark.parametrize(
    ("platform", "error", "expected"),
    [
        ("linux", OSError(errno.EPIPE, ""), True),
        ("linux", OSError(errno.EINVAL, ""), False),
        ("win32", OSError(errno.EINVAL, ""), True),
        ("win32", OSError(errno.EINVAL, "", "a?.csv"), False),
        ("win32", OSError(errno.ENOSPC, ""), False),
    ],
)
def test_a_closed_pipe_is_told_from_other_errors(monkeypatch, platform, error, expected):
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", platform)
        found = is_closed_pipe(error)
    assert found is expected
