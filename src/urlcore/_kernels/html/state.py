"""Where the tokenizer stands in a page, and what it has kept.

It reads bytes in any encoding that spells markup in ASCII, and keeps values as they are written.
They are decoded only when asked for, by which time the encoding is known.
"""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.spans import Byte, Bytes, Flag, Index
    from urlcore._kernels.base.vectors import ByteVector, IndexVector
    from urlcore._kernels.html.markup import Stops, count_lines
    from urlcore._kernels.html.names import (
        ALL_STOPS,
        ASSET_STOPS,
        ATTR_ASSETS,
        ATTR_FORM,
        ATTR_HREF,
        ATTR_ID,
        ATTR_LANG,
        ATTR_META,
        ATTR_PARSING,
        ATTR_PROPERTY,
        ATTR_RARE_ASSETS,
        ATTR_REL,
        ATTR_REV,
        ATTR_STYLE,
        ATTR_TYPE,
        ATTR_XLINK_HREF,
        FRAME_STOPS,
        LINK_STOPS,
        METADATA_STOPS,
        PAGE_STOPS,
        TAG_ANCHOR,
        TAG_AREA,
        TAG_BASE,
        TAG_FALLBACK,
        TAG_FRAME,
        TAG_HTML,
        TAG_LINK,
        TAG_MATH,
        TAG_META,
        TAG_NOSCRIPT,
        TAG_OBJECT,
        TAG_RAW,
        TAG_RUBY,
        TAG_SVG,
        TAG_TEMPLATE,
        TAG_VIDEO,
    )

# What the caller asks for.
KEEP_LINKS = cython.declare(cython.const[Index], 1)  # The `href` of `a`, `area` and `base`.
# The title, the metadata, `base`, and each link's `rel`.
KEEP_PAGE = cython.declare(cython.const[Index], 2)
KEEP_ASSETS = cython.declare(cython.const[Index], 4)  # Needs KEEP_LINKS, KEEP_PAGE and KEEP_FRAMES.
KEEP_TEXT = cython.declare(cython.const[Index], 8)
KEEP_CHARSET = cython.declare(cython.const[Index], 16)  # Only `meta`, to find the encoding.
# Read raw text as markup, as the search for an encoding must.
PRESCAN = cython.declare(cython.const[Index], 32)
# This and the next two need KEEP_LINKS and KEEP_PAGE.
KEEP_FRAMES = cython.declare(cython.const[Index], 64)
KEEP_STYLES = cython.declare(cython.const[Index], 128)
KEEP_FORMS = cython.declare(cython.const[Index], 256)
# `/>` closes any element, CDATA counts, and no text is raw.
AS_XML = cython.declare(cython.const[Index], 512)
# What only a `Page` has: lines, tag names, targets, blocks and readings.
KEEP_DETAILS = cython.declare(cython.const[Index], 1024)

# The states. Each covers several of the standard's, since the tokenizer moves in runs.
IN_DATA = cython.declare(cython.const[Index], 0)
BEFORE_ATTRIBUTE = cython.declare(cython.const[Index], 1)
AFTER_ATTRIBUTE_NAME = cython.declare(cython.const[Index], 2)
BEFORE_VALUE = cython.declare(cython.const[Index], 3)
IN_VALUE = cython.declare(cython.const[Index], 4)
IN_LONG_TAG_NAME = cython.declare(cython.const[Index], 5)
IN_LONG_ATTRIBUTE_NAME = cython.declare(cython.const[Index], 6)
IN_RAW_TEXT = cython.declare(cython.const[Index], 7)
IN_SCRIPT = cython.declare(cython.const[Index], 8)
IN_ESCAPED_SCRIPT = cython.declare(cython.const[Index], 9)
IN_DOUBLE_ESCAPED_SCRIPT = cython.declare(cython.const[Index], 10)
IN_COMMENT = cython.declare(cython.const[Index], 11)
IN_BOGUS_COMMENT = cython.declare(cython.const[Index], 12)
IN_CDATA = cython.declare(cython.const[Index], 13)

# Which part of ruby text is being read.
IN_BASE_TEXT = cython.declare(cython.const[Index], 0)
IN_READING = cython.declare(cython.const[Index], 1)
IN_READING_BRACKET = cython.declare(cython.const[Index], 2)  # An `rp`, which browsers do not show.

NO_ROW = cython.declare(cython.const[Index], -1)
MAX_NAME_SIZE = cython.declare(cython.const[Index], 64)


@cython.final
@cython.no_gc
@cython.cclass
class Tokenizer:
    """For one page and one thread at a time."""

    options: Index
    charset: Index  # The encoding of what is kept. The page layer sets it, and decodes with it.
    asked: Index  # The attributes that the options call for.
    special_tags: Index  # The bits that keep a tag from being ordinary.
    stops: Stops
    skips_from: Index  # The index in this chunk from which `skip_markup` may be tried.
    state: Index
    waiting: Flag  # The chunk's last bytes cannot be read until the next chunk comes.
    held: ByteVector  # Those bytes.
    exhausted: Flag  # Memory ran out.

    tag: Index  # The bits of the last tag's name,
    tag_size: Index  # its length,
    tag_key: Index  # and its hash, in SVG, MathML, XML and ruby text.
    is_ordinary: Flag  # Its name changes neither what is kept nor how the page is read.
    is_end_tag: Flag
    self_closing: Flag
    wanted: Index  # The attributes still looked for in this tag,
    seen: Index  # and those that were found.
    quote: Byte
    row: Index  # The row that the value, title or style sheet being read goes to.

    foreign: IndexVector  # The open elements, from the outermost `svg` or `math` inward.
    fallback: IndexVector  # The same, from the outermost element whose content is a fallback.
    templates: Index  # How many are open whose content is not part of the page.
    shadow_roots: Index  # How many other templates are open.
    context: Index  # TAG_IN_NOSCRIPT and TAG_IN_SHADOW_ROOT, where they hold.
    has_title: Flag

    line: Index
    counted: Index  # `line` is the line at this index of the chunk.
    after_return: Flag

    values: ByteVector
    rows: IndexVector  # rows.py describes them.
    kept_values: Index  # The sizes of those two without the unfinished tag.
    kept_rows: Index
    text: ByteVector  # This and the rest are for KEEP_TEXT.
    trimmed_size: Index  # The size of `text` without the white space at its end.
    may_end_in_entity: Flag
    gap: Byte  # What to put in place of the white space before the next word, or 0.
    last_block: Index  # The tag of the last block, if that was its start tag.
    block_ends: IndexVector  # Where in `text` each block but the last ends.
    anchor: Index  # The row of the anchor text that is open.
    ruby: Index
    in_rtc: Flag
    readings: ByteVector  # The text of `rt` elements, with a form feed between `ruby`s.

    def __init__(self) -> None:
        self.held = ByteVector()
        self.foreign = IndexVector()
        self.values = ByteVector()
        self.rows = IndexVector()
        self.fallback = IndexVector()
        self.text = ByteVector()
        self.readings = ByteVector()
        self.block_ends = IndexVector()
        self.options = -1
        restart(self, 0)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def choose_markup(tok: Tokenizer, options: Index) -> Flag:
    """Work out which tags and attributes the options call for."""
    tok.options = options
    tok.asked = ATTR_PARSING
    tok.special_tags = TAG_RAW | TAG_TEMPLATE | TAG_SVG | TAG_MATH
    tok.stops = METADATA_STOPS
    if options & KEEP_TEXT:
        tok.special_tags |= TAG_RUBY | TAG_FALLBACK
    if options & (KEEP_PAGE | KEEP_CHARSET):
        tok.special_tags |= TAG_BASE | TAG_LINK | TAG_META | TAG_HTML | TAG_NOSCRIPT
        tok.asked |= ATTR_HREF | ATTR_REL | ATTR_META | ATTR_PROPERTY | ATTR_LANG
    if options & KEEP_LINKS:
        tok.special_tags |= TAG_ANCHOR | TAG_AREA | TAG_BASE
        tok.asked |= ATTR_HREF | ATTR_XLINK_HREF
        tok.stops = PAGE_STOPS if options & KEEP_PAGE else LINK_STOPS
    if options & KEEP_DETAILS:
        tok.asked |= ATTR_ID
    if options & KEEP_FRAMES:
        tok.special_tags |= TAG_FRAME
        tok.stops = FRAME_STOPS
    if options & KEEP_ASSETS:
        tok.special_tags |= TAG_VIDEO | TAG_OBJECT
        tok.asked |= ATTR_ASSETS | ATTR_RARE_ASSETS | ATTR_REV
        tok.stops = ASSET_STOPS
    if options & KEEP_STYLES:
        tok.asked |= ATTR_STYLE | ATTR_TYPE
        tok.stops = ALL_STOPS
    if options & KEEP_FORMS:
        tok.asked |= ATTR_FORM
        tok.stops = ALL_STOPS
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def restart(tok: Tokenizer, options: Index) -> Flag:
    """Get ready for the start of a page."""
    if options != tok.options:
        choose_markup(tok, options)
    tok.state = IN_DATA
    tok.ruby = IN_BASE_TEXT
    tok.exhausted = tok.waiting = tok.is_ordinary = tok.is_end_tag = tok.self_closing = False
    tok.in_rtc = tok.has_title = tok.after_return = tok.may_end_in_entity = False
    tok.tag = tok.tag_size = tok.tag_key = tok.wanted = tok.seen = 0
    tok.templates = tok.shadow_roots = tok.context = tok.last_block = 0
    tok.skips_from = tok.counted = tok.kept_values = tok.kept_rows = tok.trimmed_size = 0
    tok.quote = tok.gap = 0
    tok.row = tok.anchor = NO_ROW
    tok.line = 1
    tok.held.size = tok.foreign.size = tok.fallback.size = tok.values.size = tok.rows.size = 0
    tok.text.size = tok.readings.size = tok.block_ends.size = 0
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def wait_at(tok: Tokenizer, i: Index) -> Index:
    """Each state returns the index to go on from. This one goes on when the next chunk comes."""
    tok.waiting = True
    return i


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def line_at(tok: Tokenizer, data: Bytes, i: Index) -> Index:
    """The line number at `i`. Within a chunk, `i` is never less than in the last call."""
    if i > tok.counted:
        tok.line += count_lines(data, tok.counted, i)
        if tok.after_return and data[tok.counted] == ord("\n"):
            tok.line -= 1
        tok.after_return = data[i - 1] == ord("\r")
        tok.counted = i
    return tok.line
