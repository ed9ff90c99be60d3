import os
import stat

import pytest

from urlcore.files.atomic import atomic_write

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


def write(path, data=b"new"):
    with atomic_write(path) as file:
        file.write(data)


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "out"
    path.write_bytes(b"old")
    return path


def test_the_old_content_stays_until_the_block_ends(old):
    with atomic_write(old) as file:
        file.write(b"new")
        file.flush()
        assert old.read_bytes() == b"old"
    assert old.read_bytes() == b"new"
    assert list(old.parent.iterdir()) == [old]


@pytest.mark.parametrize("failure", [ValueError, KeyboardInterrupt])
@pytest.mark.parametrize("name", ["out", "fresh"])
def test_a_failure_changes_nothing(old, name, failure):
    with pytest.raises(failure), atomic_write(old.with_name(name)) as file:
        file.write(b"half")
        raise failure
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


def test_the_data_is_on_disk_before_it_takes_the_name(old, monkeypatch):
    synced = []
    monkeypatch.setattr(
        os, "fsync", lambda fd: synced.append((os.fstat(fd).st_size, old.read_bytes()))
    )
    write(old, b"12345")
    assert synced[0] == (5, b"old")


@posix
def test_permissions_are_kept_and_a_new_file_gets_the_usual_ones(old):
    fresh = old.with_name("fresh")
    write(fresh)
    assert fresh.stat().st_mode == old.stat().st_mode
    old.chmod(0o640)
    write(old)
    assert stat.S_IMODE(old.stat().st_mode) == 0o640


@posix
@pytest.mark.parametrize("name", ["out", "dangling"])
def test_a_symbolic_link_is_followed(old, name):
    link = old.with_name("link")
    link.symlink_to(name)
    write(link)
    assert link.is_symlink()
    assert old.with_name(name).read_bytes() == b"new"


@posix
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write(pipe)
        assert reader.read() == b"new"
    assert pipe.is_fifo()


@posix
def test_a_name_for_an_open_file_appends_as_the_shell_asked(old):
    link = old.with_name("stdout")
    with old.open("ab") as log:
        link.symlink_to(f"/dev/fd/{log.fileno()}")
        write(link)
        log.write(b"!")
    assert old.read_bytes() == b"oldnew!"


@pytest.mark.parametrize("name", ["missing/out", "missing/", "."])
def test_an_error_names_the_path_that_was_asked_for(tmp_path, name):
    path = f"{tmp_path}/{name}"
    with pytest.raises(OSError) as caught:
        write(path)
    assert caught.value.filename == path
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("exists", [False, True])
def test_a_private_file_is_for_its_owner_alone(tmp_path, exists):
    path = tmp_path / "index"
    if exists:
        path.touch()
        path.chmod(0o644)
    with atomic_write(path, private=True) as file:
        file.write(b"secret")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"secret", 0o600)


def test_a_large_file_is_written_whole(tmp_path):
    pieces = [bytes([number]) * 3_000_001 for number in range(7)]
    with atomic_write(tmp_path / "large") as file:
        file.writelines(pieces)
    assert (tmp_path / "large").read_bytes() == b"".join(pieces)
