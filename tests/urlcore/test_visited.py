"""`VisitedSet`."""

import base64
import pickle
import random
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy
import pyarrow
import pytest

# Two URLs with drop_fragment=True. Every later release must open this.
VERSION_1 = """
iXVybGNvcmUgdmlzaXRlZAoBAAAA0AAAAAIAAAAAAAAAeyJzY2hlbWVzIjogbnVsbCwgImRlZmF1bHRfc2NoZW1lIjogbnVs
bCwgIm5vcm1hbGl6ZV9lc2NhcGVzIjogdHJ1ZSwgImRyb3BfZnJhZ21lbnQiOiB0cnVlLCAiZHJvcF91c2VyaW5mbyI6IGZh
bHNlLCAiZHJvcF9wYXJhbXMiOiBbXSwgInNvcnRfcXVlcnkiOiBmYWxzZSwgInN0cmljdCI6IGZhbHNlLCAiZXJyb3JzIjog
InJhaXNlIiwgInRocmVhZHMiOiBudWxsfSVz+kFTHKwZ1ah4lDDWvmh246pw
"""


def pages(start, stop):
    return [f"http://h/{number}" for number in range(start, stop)]


def test_spellings_of_one_url_count_once(core):
    visited = core.VisitedSet(drop_fragment=True)
    assert [visited.add(url) for url in ["http://h/a#1", "HTTP://H/./a#2", b"/b"]] == [1, 0, 1]
    assert len(visited) == 2
    assert "http://h:80/a" in visited
    assert "http://h/b" not in visited
    assert visited.add("b", "http://h/") is True


def test_a_bad_url_is_never_in_the_set(core):
    with pytest.raises(core.InvalidURL):
        core.VisitedSet().add("N/A")
    assert "N/A" not in core.VisitedSet()
    assert None not in core.VisitedSet()
    assert core.VisitedSet(errors="null").add("N/A") is False


def test_add_many_marks_first_occurrences(core):
    visited = core.VisitedSet(errors="null")
    visited.add("/old")
    fresh = visited.add_many(pyarrow.array(["/a", None, "/./a", "/old", "bad", "/b"]))
    assert (fresh.dtype, fresh.tolist()) == (bool, [True, False, False, False, False, True])
    assert len(visited) == 3
    assert visited.add_many([]).tolist() == []
    with pytest.raises(TypeError, match="use add"):
        visited.add_many("/a")


def test_behaves_as_a_set_while_it_grows(core):
    pick = random.Random(1)
    visited, model = core.VisitedSet(), set()
    for _ in range(40):
        urls = [f"/{pick.randrange(6000)}" for _ in range(pick.choice([1, 20, 700]))]
        expected = [url not in model and not model.add(url) for url in urls]
        fresh = visited.add_many(urls) if pick.random() < 0.5 else map(visited.add, urls)
        assert list(fresh) == expected
    assert len(visited) == len(model)
    assert all((f"/{number}" in visited) == (f"/{number}" in model) for number in range(6000))


def test_the_fingerprint_zero_is_kept_like_any_other(core):
    visited = core.VisitedSet()
    words = numpy.array([0, 1, 0, *range(2, 99)], numpy.uint64)
    assert visited._add_words(words, numpy.zeros(100, bool))[:3].tolist() == [True, True, False]
    copy = pickle.loads(pickle.dumps(visited))
    assert len(copy) == 99
    assert not copy._add_words(words, numpy.zeros(100, bool)).any()


def test_a_bad_row_adds_nothing(core):
    visited = core.VisitedSet()
    with pytest.raises(core.InvalidURL, match="row 100"):
        visited.add_many([*pages(0, 100), "bad"])
    assert len(visited) == 0


@pytest.mark.parametrize("error", [MemoryError, KeyboardInterrupt])
def test_a_call_cut_off_while_adding_adds_nothing(core, monkeypatch, error):
    visited = core.VisitedSet()
    for url in pages(0, 600):
        visited.add(url)

    def fail(*_):
        raise error

    with monkeypatch.context() as patch, pytest.raises(error):
        patch.setattr(core.VisitedSet, "_new_table", fail)
        visited.add_many(pages(300, 3000))
    assert len(visited) == 600
    assert visited.add_many(pages(0, 3000)).tolist() == [False] * 600 + [True] * 2400


def test_repeats_leave_no_room_behind(core):
    visited = core.VisitedSet()
    visited.add_many(pages(0, 100) * 200)
    assert sys.getsizeof(visited) < 3000


def test_each_url_is_new_to_just_one_thread(core):
    visited, urls = core.VisitedSet(), pages(0, 3000)

    def add(worker):
        return int(visited.add_many(urls).sum()) if worker % 2 else sum(map(visited.add, urls))

    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(add, range(4))) == len(visited) == 3000


def test_saving_and_pickling_keep_the_urls_and_the_options(core, tmp_path):
    visited = core.VisitedSet(drop_params=["utm_*"], schemes={"http"})
    visited.add_many(pages(0, 500))
    visited.save(tmp_path / "seen")
    for copy in (core.VisitedSet.load(tmp_path / "seen"), pickle.loads(pickle.dumps(visited))):
        assert (len(copy), copy.options) == (500, visited.options)
        assert "http://h/7?utm_a=b" in copy
        assert copy.add("http://h/500")


def test_a_version_1_file_opens(core, tmp_path):
    (tmp_path / "seen").write_bytes(base64.b64decode(VERSION_1))
    visited = core.VisitedSet.load(tmp_path / "seen")
    assert len(visited) == 2
    assert "http://example.com/~a#fragment" in visited


def test_any_damage_is_refused(core, tmp_path):
    whole = base64.b64decode(VERSION_1)
    flipped = [whole[:i] + bytes([whole[i] ^ 1]) + whole[i + 1 :] for i in range(len(whole))]
    for damaged in [*flipped, *(whole[:i] for i in range(len(whole))), whole + b"\0"]:
        (tmp_path / "seen").write_bytes(damaged)
        with pytest.raises(ValueError, match=r"seen.* (damaged|not a saved)"):
            core.VisitedSet.load(tmp_path / "seen")


def test_a_failed_save_leaves_the_earlier_file(core, tmp_path, monkeypatch):
    core.VisitedSet().save(tmp_path / "seen")
    visited = core.VisitedSet()
    visited.add("/a")

    def fail(*_):
        raise OSError("disk full")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="disk full"):
        patch.setattr("zlib.crc32", fail)
        visited.save(tmp_path / "seen")
    assert len(core.VisitedSet.load(tmp_path / "seen")) == 0
    assert [path.name for path in tmp_path.iterdir()] == ["seen"]
