"""`VisitedSet`."""

import base64
import inspect
import itertools
import os
import pickle
import random
import signal
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from unittest import mock

import numpy
import pyarrow
import pytest

# As an earlier release saved `/?*token=1` with `drop_params=["*token"]`.
WITH_INNER_STAR = (
    "iXVybGNvcmUgdmlzaXRlZAoBAAAA2QAAAAEAAAAAAAAAeyJzY2hlbWVzIjogbnVsbCwgImRlZmF1bHRfc2NoZW1lIjog"
    "bnVsbCwgIm5vcm1hbGl6ZV9lc2NhcGVzIjogdHJ1ZSwgImRyb3BfZnJhZ21lbnQiOiBmYWxzZSwgImRyb3BfdXNlcmlu"
    "Zm8iOiBmYWxzZSwgImRyb3BfcGFyYW1zIjogWyIqdG9rZW4iXSwgInNvcnRfcXVlcnkiOiBmYWxzZSwgInN0cmljdCI6"
    "IGZhbHNlLCAiZXJyb3JzIjogInJhaXNlIiwgInRocmVhZHMiOiBudWxsfera7Yly1pzoc0SPPw=="
)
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


@pytest.mark.parametrize("column", [list, numpy.array, pyarrow.array])
def test_contains_many_asks_without_adding(core, column):
    visited = core.VisitedSet(drop_fragment=True)
    visited.add_many(["http://h/a", "http://h/b"])
    found = visited.contains_many(column(["HTTP://h/a#1", None, "N/A", "http://h/c", "http://h/b"]))
    assert (found.dtype, found.tolist()) == (bool, [True, False, False, False, True])
    assert visited.contains_many(column(["a", "c"]), "http://h/").tolist() == [True, False]
    assert visited.contains_many([]).tolist() == []
    assert len(visited) == 2
    with pytest.raises(TypeError, match="use in"):
        visited.contains_many("/a")


def test_the_last_rows_of_a_long_column_count_like_the_first(core):
    """Most rows are null, so that the interpreted core is soon done."""
    gap = [None] * 300_000
    visited = core.VisitedSet()
    added = visited.add_many([*pages(0, 50), *gap, *pages(0, 100)])
    assert added.tolist() == [True] * 50 + [False] * (len(gap) + 50) + [True] * 50
    assert visited.contains_many(gap + pages(99, 101))[-3:].tolist() == [False, True, False]


def test_update_adds_another_set(core):
    first, second = core.VisitedSet(), core.VisitedSet(errors="null", threads=1)
    first.add_many(pages(0, 300))
    second.add_many(pages(200, 900))
    for other in (second, first, core.VisitedSet()):
        first.update(other)
    assert (len(first), len(second)) == (900, 700)
    assert first.contains_many(pages(0, 901)).tolist() == [True] * 900 + [False]


def test_update_refuses_what_it_cannot_join(core):
    visited = core.VisitedSet()
    with pytest.raises(ValueError, match=r"sort_query=False.*sort_query=True"):
        visited.update(core.VisitedSet(sort_query=True))
    with pytest.raises(TypeError, match="add_many"):
        visited.update(["/a"])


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
    assert visited._add_words(words)[:3].tolist() == [True, True, False]
    copy = pickle.loads(pickle.dumps(visited))
    assert len(copy) == 99
    assert not copy._add_words(words).any()


def test_a_bad_row_adds_nothing(core):
    visited = core.VisitedSet()
    with pytest.raises(core.InvalidURL, match="row 100"):
        visited.add_many([*pages(0, 100), "bad"])
    assert len(visited) == 0


def add_with_pauses(visited, urls, pause):
    """Call `pause()` at each step of `add_many`, which is whenever the set calls a method."""

    def watch(frame, event, _):
        is_resumed = frame.f_code.co_flags & inspect.CO_GENERATOR
        if event == "call" and not is_resumed and frame.f_locals.get("self") is visited:
            pause()

    sys.setprofile(watch)
    try:
        return visited.add_many(urls)
    finally:
        sys.setprofile(None)


@pytest.mark.parametrize("error", [MemoryError, KeyboardInterrupt])
def test_a_call_cut_off_at_any_step_adds_nothing(core, error):
    for steps in itertools.count():
        visited = core.VisitedSet()
        visited.add_many(pages(0, 5))
        pause = mock.Mock(side_effect=[*[None] * steps, error, *[None] * 1000])
        try:
            add_with_pauses(visited, pages(3, 100), pause)
            break
        except error:
            assert len(visited) == 5
            assert visited.add_many(pages(0, 100)).tolist() == [False] * 5 + [True] * 95
    assert steps > 2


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


def test_another_thread_sees_all_of_a_column_or_none(core):
    visited, asked = core.VisitedSet(), []

    def ask():
        """A later URL is missing after an earlier one was found only if the set is half done."""
        asked.append(pool.submit(lambda: ["http://h/0" in visited, "http://h/99" in visited]))
        wait(asked[-1:], 0.02)

    with ThreadPoolExecutor(20) as pool:
        add_with_pauses(visited, pages(0, 100), ask)
    answers = [future.result() for future in asked]
    assert (answers[0], answers[-1]) == ([False, False], [True, True])
    assert [True, False] not in answers


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_fork_while_another_thread_is_inside_gives_a_whole_set(core):
    visited, children = core.VisitedSet(), []

    def fork():
        child = os.fork()
        if child == 0:
            try:
                signal.signal(signal.SIGALRM, signal.SIG_DFL)
                signal.alarm(20)
                os._exit(visited.add_many(pages(0, 107)).sum() + len(core.VisitedSet()))
            finally:
                os._exit(1)
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])

    def start_a_fork():
        if all(child.done() for child in children):  # Else one is waiting for the set.
            children.append(pool.submit(fork))
            wait(children[-1:], 1)

    with ThreadPoolExecutor(1) as pool:
        add_with_pauses(visited, pages(0, 100), start_a_fork)
    new_in_child = {child.result() for child in children}
    assert {7} <= new_in_child <= {7, 107}
    assert visited.add_many(pages(0, 103)).sum() == 3


def test_saving_and_pickling_keep_the_urls_and_the_options(core, tmp_path):
    visited = core.VisitedSet(drop_params=["utm_*"], schemes={"http"})
    visited.add_many(pages(0, 500))
    visited.save(tmp_path / "seen")
    pickles = [pickle.dumps(visited, protocol) for protocol in (0, pickle.HIGHEST_PROTOCOL)]
    for copy in (core.VisitedSet.load(tmp_path / "seen"), *map(pickle.loads, pickles)):
        assert (len(copy), copy.options) == (500, visited.options)
        assert "http://h/7?utm_a=b" in copy
        assert copy.add("http://h/500")


def test_a_version_1_file_opens(core, tmp_path):
    (tmp_path / "seen").write_bytes(base64.b64decode(VERSION_1))
    visited = core.VisitedSet.load(tmp_path / "seen")
    assert len(visited) == 2
    assert "http://example.com/~a#fragment" in visited


def test_a_set_without_merge_is_saved_as_version_1(core):
    visited = core.VisitedSet()
    visited.__setstate__(base64.b64decode(VERSION_1))
    assert visited.__getstate__() == base64.b64decode(VERSION_1)


def test_merge_is_saved(core, tmp_path):
    visited = core.VisitedSet(merge={"www", "scheme"})
    visited.add("http://www.example.com/")
    visited.save(tmp_path / "seen")
    assert (tmp_path / "seen").read_bytes()[17] == 2
    for copy in (core.VisitedSet.load(tmp_path / "seen"), pickle.loads(pickle.dumps(visited))):
        assert copy.options == visited.options
        assert "https://example.com/" in copy


@pytest.mark.parametrize("names", [[], ["id"]])
def test_keep_params_is_saved_in_a_version_that_older_releases_refuse(core, tmp_path, names):
    visited = core.VisitedSet(keep_params=names)
    visited.add("http://h/?id=1&a=2")
    visited.save(tmp_path / "seen")
    assert (tmp_path / "seen").read_bytes()[17] == 3
    for copy in (core.VisitedSet.load(tmp_path / "seen"), pickle.loads(pickle.dumps(visited))):
        assert copy.options == visited.options
        assert "http://h/?b=3&id=1" in copy
        assert ("http://h/?id=2" in copy) == (not names)
    with pytest.raises(ValueError, match="keep_params"):
        core.VisitedSet().update(visited)


def test_a_set_that_was_saved_with_a_star_inside_a_name_opens(core):
    visited = core.VisitedSet()
    visited.__setstate__(base64.b64decode(WITH_INNER_STAR))
    assert visited.contains_many(["/?*token=2", "/?a_token=1"]).tolist() == [True, False]


def test_names_that_version_1_stored_escaped_still_match(core):
    """The first release stored `drop_params=["é", "a b"]` like this."""
    visited = pickle.loads(pickle.dumps(core.VisitedSet(drop_params=["%C3%A9", "a%20b"])))
    visited.add("/?é=1&a b=2&c=3")
    assert "/?c=3" in visited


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
