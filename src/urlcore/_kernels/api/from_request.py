"""`from_request`."""

from typing import Any

from urlcore._coerce import shown
from urlcore._errors import InvalidURL, hide_in_url
from urlcore._kernels import _cython as cython
from urlcore._options import GUESSABLE_SCHEMES
from urlcore._parts import Shape

if not cython.compiled:
    from urlcore._kernels.api.dispatch import apply_to_columns, is_single
    from urlcore._kernels.api.rules_cache import rules_named
    from urlcore._kernels.base.byte_classes import all_but
    from urlcore._kernels.base.spans import (
        Bytes,
        ByteSet,
        Flag,
        Index,
        byte_set,
        copy,
        equal,
        skip,
        starts_with,
    )
    from urlcore._kernels.bridge.inputs import ABSENT, set_base, url_source
    from urlcore._kernels.column.batch import (
        BAD_ROW,
        GOOD_ROW,
        NO_COLUMN,
        NOT_TEXT_REASON,
        NULL_ROW,
        Batch,
        input_rows,
        put_span,
        refuse_row,
    )
    from urlcore._kernels.column.emitter import Emitter
    from urlcore._kernels.column.reader import row_text
    from urlcore._kernels.url.canonical import canonical, trim
    from urlcore._kernels.url.edits import pad_result
    from urlcore._kernels.url.rules import Rules
    from urlcore._kernels.url.scheme import HTTP, find_scheme_colon, scheme_kind, write_scheme
    from urlcore._kernels.url.state import run_out_of_memory


TARGET_INPUT = cython.declare(cython.const[Index], 0)
HOST_INPUT = cython.declare(cython.const[Index], 1)
SCHEME_INPUT = cython.declare(cython.const[Index], 2)
HOST_AND_PORT_BYTES = cython.declare(ByteSet, byte_set(all_but(b"/\\?#@\t\n\r")))


@cython.final
@cython.cclass
class RequestEmitter(Emitter):
    """The batch's `rows` are the targets, and its `bases` the hosts."""

    def texts(self, batch: Batch) -> list[Any]:
        try:
            return Emitter.texts(self, batch)
        except InvalidURL as error:
            if batch.blamed != HOST_INPUT:
                raise
            # Alone, `TOKEN@host` would be taken for a mail address, and be shown.
            host = error.url
            if "@" in host:
                host = hide_in_url(f"//{host}").removeprefix("//")
            raise InvalidURL(host, error.reason, error.row, error.code) from None

    @cython.cfunc
    def take_inputs(self, batch: Batch) -> Flag:
        batch.rows, batch.bases, batch.schemes = [input_rows(batch, place) for place in range(3)]
        return set_base(batch.parser, None)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def read(self, batch: Batch, row: Index) -> Index:
        data, size = row_text(batch.rows, row)
        if size < 0:
            return lacking_text(batch, TARGET_INPUT, size)
        i, end = trim(data, 0, size)
        if i < end and data[i] == ord("/"):
            return parse_path_request(batch, row, data, i, end)
        colon = find_scheme_colon(data, i, end)
        if colon < 0 or not starts_with(data, colon, end, b"://"):
            return refuse_row(
                batch, TARGET_INPUT, b"bad-target: a target is a path from '/', or a whole URL"
            )
        if canonical(batch.parser, data, i, end):
            return GOOD_ROW
        return refuse_row(batch, TARGET_INPUT, batch.parser.reason)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def put(self, batch: Batch, row: Index) -> Flag:
        return pad_result(batch.parser) and put_span(
            batch, 0, row, batch.parser.start, batch.parser.end
        )


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def lacking_text(batch: Batch, blamed: Index, size: Index) -> Index:
    return NULL_ROW if size == ABSENT else refuse_row(batch, blamed, NOT_TEXT_REASON)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def parse_path_request(batch: Batch, row: Index, target: Bytes, i: Index, end: Index) -> Index:
    host, host_size = row_text(batch.bases, row)
    scheme, scheme_size = row_text(batch.schemes, row)
    if host_size < 0:
        return lacking_text(batch, HOST_INPUT, host_size)
    if scheme_size < 0:
        return lacking_text(batch, SCHEME_INPUT, scheme_size)
    host_start, host_end = trim(host, 0, host_size)
    if equal(host, host_start, host_end, b"-"):  # A log writes this for a header that was not sent.
        return NULL_ROW
    if host_start == host_end:
        return refuse_row(batch, HOST_INPUT, b"no-host: the host is missing")
    if skip(host, host_start, host_end, HOST_AND_PORT_BYTES) < host_end:
        return refuse_row(batch, HOST_INPUT, b"bad-host: it holds more than a host and a port")
    if not batch.parser.encoded.reserve(scheme_size + 3 + host_size + end - i):
        run_out_of_memory(batch.parser)
        return BAD_ROW
    url = batch.parser.encoded.data
    size = write_scheme(url, scheme, 0, scheme_size)
    if scheme_kind(url, size - 1) < HTTP:
        return refuse_row(batch, SCHEME_INPUT, b"bad-scheme: it is not http, https, ws, wss or ftp")
    url[size] = url[size + 1] = ord("/")
    path = copy(url, size + 2, host, host_start, host_end)
    if canonical(batch.parser, url, 0, copy(url, path, target, i, end)):
        return GOOD_ROW
    # Either may be at fault. If the host is, it fails with no path too.
    reason = batch.parser.reason
    host_is_good: Flag = batch.parser.fatal or canonical(batch.parser, url, 0, path)
    return refuse_row(batch, TARGET_INPUT if host_is_good else HOST_INPUT, reason)


REQUEST_EMITTER = cython.declare(Emitter, RequestEmitter(Shape(), False))


@cython.cfunc
def request_any(rules: Rules, hosts: object, targets: object, scheme: object) -> Any:
    inputs = {"targets": targets, "hosts": hosts, "scheme": scheme}
    singles: Index = 0
    for name, value in inputs.items():
        if is_single(value):
            url_source(value, f"a single value of {name}")
            singles += 1
    if is_single(scheme) and shown(scheme).lower() not in GUESSABLE_SCHEMES:
        raise ValueError(f"scheme must be one of {', '.join(GUESSABLE_SCHEMES)}, not {scheme!r}")
    if singles < len(inputs):
        return apply_to_columns(REQUEST_EMITTER, rules, inputs)
    batch = Batch(rules, NO_COLUMN, 1, [targets, hosts, scheme])
    return REQUEST_EMITTER.texts(batch)[0].to_list()[0]


def from_request(
    hosts: object, targets: object, *, scheme: object = "https", **options: Any
) -> Any:
    """The canonical URL of a logged request. Each of the three may be one value or a column.

    A target that starts with `/` is always a path, and one that is a whole URL stands for itself.
    """
    return request_any(rules_named(options), hosts, targets, scheme)
