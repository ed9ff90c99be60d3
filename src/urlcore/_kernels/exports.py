"""The interpreted core: the names that `urlcore._native` offers, from the same kernels."""

from urlcore._kernels.api.blocklist import BlockTable, EntryEmitter, MatchEmitter
from urlcore._kernels.api.canonicalize import canonicalize
from urlcore._kernels.api.canonicalizer import Canonicalizer
from urlcore._kernels.api.decode_text import decode_text
from urlcore._kernels.api.dispatch import BATCH_ROWS, set_column_loader, short_list_results
from urlcore._kernels.api.find_urls import find_urls
from urlcore._kernels.api.fingerprint import FINGERPRINTS, fingerprint, fingerprint_one
from urlcore._kernels.api.from_request import from_request
from urlcore._kernels.api.hide_password import hide_password
from urlcore._kernels.api.pages import extract_links, extract_text, page_parts
from urlcore._kernels.api.parts import domain, parts
from urlcore._kernels.api.query_params import query_params
from urlcore._kernels.api.rules_cache import rules_named
from urlcore._kernels.api.table import TableEmitter
from urlcore._kernels.api.unquote import unquote
from urlcore._kernels.api.url_type import Written
from urlcore._kernels.api.visited_base import VisitedBase
from urlcore._kernels.api.why_invalid import why_invalid
from urlcore._kernels.base.spans import SIMD
from urlcore._kernels.column.batch import Batch
from urlcore._kernels.column.cells import VIEW_WINDOW_BITS
from urlcore._kernels.column.emitter import Emitter
from urlcore._kernels.column.lists import Lists
from urlcore._kernels.column.reader import ArrowChunk, Rows, object_rows
from urlcore._kernels.column.sizes import BYTES_PER_THREAD, Grains
from urlcore._kernels.column.writer import Texts
from urlcore._kernels.page.exports import *
from urlcore._kernels.records.block import RecordBlock
from urlcore._kernels.records.delimited import DelimitedBlock
from urlcore._kernels.records.dialect import Dialect
from urlcore._kernels.records.json_lines import DEEPEST_JSON, JsonBlock
from urlcore._kernels.records.values import NOT_A_STRING, Values, ValueTest
from urlcore._kernels.url.rules import Rules
from urlcore._kernels.visited.exports import *
