"""The tags and attributes that the scanner knows. Each name stands for a set of these bits."""

from urlcore._kernels import _cython as cython

if not cython.compiled:
    from urlcore._kernels.base.spans import ByteSet, Index, byte_set
    from urlcore._kernels.html.markup import Stops, Vocabulary, stops_at, vocabulary

TAG_ANCHOR = cython.declare(cython.const[Index], 1 << 0)
TAG_AREA = cython.declare(cython.const[Index], 1 << 1)
TAG_BASE = cython.declare(cython.const[Index], 1 << 2)
TAG_LINK = cython.declare(cython.const[Index], 1 << 3)
TAG_META = cython.declare(cython.const[Index], 1 << 4)
TAG_TITLE = cython.declare(cython.const[Index], 1 << 5)
TAG_SCRIPT = cython.declare(cython.const[Index], 1 << 6)
TAG_PLAINTEXT = cython.declare(cython.const[Index], 1 << 7)
TAG_TEMPLATE = cython.declare(cython.const[Index], 1 << 8)
TAG_NOSCRIPT = cython.declare(cython.const[Index], 1 << 9)
TAG_VIDEO = cython.declare(cython.const[Index], 1 << 10)
TAG_OBJECT = cython.declare(cython.const[Index], 1 << 11)
TAG_FONT = cython.declare(cython.const[Index], 1 << 12)
TAG_SVG = cython.declare(cython.const[Index], 1 << 13)
TAG_MATH = cython.declare(cython.const[Index], 1 << 14)
TAG_ANNOTATION = cython.declare(cython.const[Index], 1 << 15)
TAG_GLYPH = cython.declare(cython.const[Index], 1 << 16)
TAG_SVG_ISLAND = cython.declare(cython.const[Index], 1 << 17)  # In SVG, its content is HTML.
TAG_MATH_ISLAND = cython.declare(cython.const[Index], 1 << 18)  # In MathML, its content is HTML.
# Its content is text, whatever it looks like.
TAG_RAW = cython.declare(cython.const[Index], 1 << 19)
# Its raw text has character references.
TAG_ESCAPABLE = cython.declare(cython.const[Index], 1 << 20)
TAG_UNSEEN = cython.declare(cython.const[Index], 1 << 21)  # Its content is not shown.
TAG_VOID = cython.declare(cython.const[Index], 1 << 22)  # It has no end tag.
TAG_BREAKOUT = cython.declare(cython.const[Index], 1 << 23)  # Its start tag ends SVG and MathML.
TAG_BLOCK = cython.declare(cython.const[Index], 1 << 24)  # It starts a new line of text.
TAG_BOX = cython.declare(cython.const[Index], 1 << 25)  # It stands within a line, but ends a word.
# Any other HTML element that may hold SVG or MathML.
TAG_INLINE = cython.declare(cython.const[Index], 1 << 26)
TAG_STYLE = cython.declare(cython.const[Index], 1 << 27)
TAG_FRAME = cython.declare(cython.const[Index], 1 << 28)
TAG_RUBY = cython.declare(cython.const[Index], 1 << 29)  # `ruby`, or one of its parts.
TAG_HTML = cython.declare(cython.const[Index], 1 << 30)
# Browsers draw something else in place of its content.
TAG_FALLBACK = cython.declare(cython.const[Index], 1 << 31)
# Its start tag closes the last item of its list or table.
TAG_ITEM = cython.declare(cython.const[Index], 1 << 32)
# In SVG, there may be text to show inside it.
TAG_SVG_GROUP = cython.declare(cython.const[Index], 1 << 33)
# In SVG or MathML, the text right inside it is shown.
TAG_HOLDS_TEXT = cython.declare(cython.const[Index], 1 << 34)
# In SVG or MathML, only one of its children is shown.
TAG_SHOWS_ONE = cython.declare(cython.const[Index], 1 << 35)
TAG_PHANTOM = cython.declare(cython.const[Index], 1 << 36)
TAG_FORM = cython.declare(cython.const[Index], 1 << 37)
TAG_SUBMITS = cython.declare(cython.const[Index], 1 << 38)
TAG_HAS_BACKGROUND = cython.declare(cython.const[Index], 1 << 39)
TAG_HAS_CITE = cython.declare(cython.const[Index], 1 << 40)
TAG_HAS_LONGDESC = cython.declare(cython.const[Index], 1 << 41)
TAG_PARAGRAPH = cython.declare(cython.const[Index], 1 << 42)
TAG_ENDS_PARAGRAPH = cython.declare(cython.const[Index], 1 << 43)
# These two come from where a tag stands, and not from its name.
TAG_IN_NOSCRIPT = cython.declare(cython.const[Index], 1 << 44)
TAG_IN_SHADOW_ROOT = cython.declare(cython.const[Index], 1 << 45)

ATTR_HREF = cython.declare(cython.const[Index], 1 << 0)
ATTR_REL = cython.declare(cython.const[Index], 1 << 1)
ATTR_ID = cython.declare(cython.const[Index], 1 << 2)
ATTR_NAME = cython.declare(cython.const[Index], 1 << 3)
ATTR_SRC = cython.declare(cython.const[Index], 1 << 4)
ATTR_SRCSET = cython.declare(cython.const[Index], 1 << 5)
ATTR_POSTER = cython.declare(cython.const[Index], 1 << 6)
ATTR_DATA = cython.declare(cython.const[Index], 1 << 7)
ATTR_CONTENT = cython.declare(cython.const[Index], 1 << 8)
ATTR_HTTP_EQUIV = cython.declare(cython.const[Index], 1 << 9)
ATTR_CHARSET = cython.declare(cython.const[Index], 1 << 10)
ATTR_ENCODING = cython.declare(cython.const[Index], 1 << 11)
ATTR_FONT = cython.declare(cython.const[Index], 1 << 12)
ATTR_REV = cython.declare(cython.const[Index], 1 << 13)
# The `href` of an SVG element other than `a`.
ATTR_SVG_HREF = cython.declare(cython.const[Index], 1 << 14)
ATTR_XLINK_HREF = cython.declare(cython.const[Index], 1 << 15)
ATTR_SRCDOC = cython.declare(cython.const[Index], 1 << 16)
ATTR_STYLE = cython.declare(cython.const[Index], 1 << 17)
ATTR_TYPE = cython.declare(cython.const[Index], 1 << 18)
ATTR_PROPERTY = cython.declare(cython.const[Index], 1 << 19)
ATTR_IMAGESRCSET = cython.declare(cython.const[Index], 1 << 20)
ATTR_BACKGROUND = cython.declare(cython.const[Index], 1 << 21)
ATTR_CITE = cython.declare(cython.const[Index], 1 << 22)
ATTR_LONGDESC = cython.declare(cython.const[Index], 1 << 23)
ATTR_ACTION = cython.declare(cython.const[Index], 1 << 24)
ATTR_FORMACTION = cython.declare(cython.const[Index], 1 << 25)
ATTR_METHOD = cython.declare(cython.const[Index], 1 << 26)
ATTR_LANG = cython.declare(cython.const[Index], 1 << 27)
ATTR_SHADOW_ROOT = cython.declare(cython.const[Index], 1 << 28)
# A child of `switch` that has one may be passed over.
ATTR_CONDITION = cython.declare(cython.const[Index], 1 << 29)
ATTR_FORM = cython.declare(Index, ATTR_ACTION | ATTR_FORMACTION | ATTR_METHOD)
ATTR_RARE_ASSETS = cython.declare(Index, ATTR_BACKGROUND | ATTR_CITE | ATTR_LONGDESC)
ATTR_ASSETS = cython.declare(
    Index, ATTR_SRC | ATTR_SRCSET | ATTR_IMAGESRCSET | ATTR_POSTER | ATTR_DATA | ATTR_SVG_HREF
)
ATTR_ON_ANY_TAG = cython.declare(
    Index, ATTR_ID | ATTR_STYLE | ATTR_SRC | ATTR_SRCSET | ATTR_RARE_ASSETS | ATTR_FORM
)
ATTR_META = cython.declare(Index, ATTR_NAME | ATTR_CONTENT | ATTR_HTTP_EQUIV | ATTR_CHARSET)
# These change how the page is read, and are not kept.
ATTR_PARSING = cython.declare(Index, ATTR_ENCODING | ATTR_FONT | ATTR_SHADOW_ROOT | ATTR_CONDITION)

HTML_SPACE = b"\t\n\f\r "
WHITE_SPACE = cython.declare(ByteSet, byte_set(HTML_SPACE))


def bits_by_name(names_by_bit: dict[int, bytes]) -> dict[bytes, int]:
    bits: dict[bytes, int] = {}
    for bit, names in names_by_bit.items():
        for name in names.split():
            bits[name] = bits.get(name, 0) | bit
    return bits


TAGS_BY_BIT = {
    TAG_ANCHOR: b"a",
    TAG_AREA: b"area",
    TAG_BASE: b"base",
    TAG_LINK: b"link",
    TAG_META: b"meta",
    TAG_TITLE: b"title",
    TAG_SCRIPT: b"script",
    TAG_STYLE: b"style",
    TAG_FRAME: b"frame iframe",
    TAG_RUBY: b"rb rp rt rtc ruby",
    TAG_PLAINTEXT: b"plaintext",
    TAG_TEMPLATE: b"template",
    TAG_NOSCRIPT: b"noscript",
    TAG_VIDEO: b"video",
    TAG_OBJECT: b"object",
    TAG_FONT: b"font",
    TAG_SVG: b"svg",
    TAG_MATH: b"math",
    TAG_ANNOTATION: b"annotation-xml",
    TAG_GLYPH: b"mglyph malignmark",
    TAG_SVG_ISLAND: b"desc foreignobject title",
    TAG_MATH_ISLAND: b"mi mn mo ms mtext",
    TAG_HTML: b"html",
    TAG_FALLBACK: b"audio canvas datalist meter progress video",
    TAG_ITEM: b"dd dt li tbody td tfoot th tr",
    TAG_PARAGRAPH: b"p",
    TAG_ENDS_PARAGRAPH: (
        b"address article aside blockquote center dd details dialog dir div dl dt fieldset "
        b"figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr li listing main menu "
        b"nav ol p plaintext pre search section summary table td th tr ul xmp"
    ),
    TAG_SVG_GROUP: (
        b"a clippath defs foreignobject g marker mask pattern svg switch symbol text textpath tspan"
    ),
    TAG_HOLDS_TEXT: b"foreignobject mi mn mo ms mtable mtd mtext mtr text",
    TAG_SHOWS_ONE: b"maction semantics switch",
    TAG_PHANTOM: b"mphantom",
    TAG_FORM: b"form",
    TAG_SUBMITS: b"button input",
    TAG_HAS_BACKGROUND: b"body table tbody td tfoot th thead tr",
    TAG_HAS_CITE: b"blockquote del ins q",
    TAG_HAS_LONGDESC: b"frame iframe img",
    TAG_RAW: b"iframe noembed noframes plaintext script style textarea title xmp",
    TAG_ESCAPABLE: b"textarea title",
    TAG_UNSEEN: b"iframe noembed noframes script style",
    TAG_VOID: (
        b"area base basefont bgsound br col embed frame hr image img input keygen link meta "
        b"param source track wbr"
    ),
    TAG_BREAKOUT: (
        b"b big blockquote body br center code dd div dl dt em embed h1 h2 h3 h4 h5 h6 head hr i "
        b"img li listing menu meta nobr ol p pre ruby s small span strike strong sub sup table "
        b"tt u ul var"
    ),
    TAG_BLOCK: (
        b"address article aside blockquote body br caption center dd desc details dialog dir div "
        b"dl dt fieldset figcaption figure footer foreignobject form h1 h2 h3 h4 h5 h6 head "
        b"header hgroup hr html legend li listing main menu nav ol optgroup option p plaintext "
        b"pre search section select summary table tbody td textarea tfoot th thead title tr ul "
        b"xmp"
    ),
    TAG_BOX: (
        b"audio button canvas embed iframe img input math meter object progress svg text video"
    ),
    TAG_INLINE: (
        b"a abbr audio bdi bdo button canvas cite del dfn font ins kbd label mark noscript object "
        b"picture q samp template time video"
    ),
}
ATTRIBUTES_BY_BIT = {
    ATTR_HREF: b"href",
    ATTR_REL: b"rel",
    ATTR_REV: b"rev",
    ATTR_ID: b"id",
    ATTR_NAME: b"name",
    ATTR_SRC: b"src",
    ATTR_SRCSET: b"srcset",
    ATTR_POSTER: b"poster",
    ATTR_DATA: b"data",
    ATTR_CONTENT: b"content",
    ATTR_HTTP_EQUIV: b"http-equiv",
    ATTR_CHARSET: b"charset",
    ATTR_ENCODING: b"encoding",
    ATTR_FONT: b"color face size",
    ATTR_SVG_HREF: b"href",
    ATTR_XLINK_HREF: b"xlink:href",
    ATTR_SRCDOC: b"srcdoc",
    ATTR_STYLE: b"style",
    ATTR_TYPE: b"type",
    ATTR_PROPERTY: b"property",
    ATTR_IMAGESRCSET: b"imagesrcset",
    ATTR_BACKGROUND: b"background",
    ATTR_CITE: b"cite",
    ATTR_LONGDESC: b"longdesc",
    ATTR_ACTION: b"action",
    ATTR_FORMACTION: b"formaction",
    ATTR_METHOD: b"method formmethod",
    ATTR_LANG: b"lang",
    ATTR_SHADOW_ROOT: b"shadowrootmode",
    ATTR_CONDITION: b"requiredextensions systemlanguage",
}
TAG_WORDS = cython.declare(Vocabulary, vocabulary(bits_by_name(TAGS_BY_BIT)))
ATTRIBUTE_WORDS = cython.declare(Vocabulary, vocabulary(bits_by_name(ATTRIBUTES_BY_BIT)))

# The start tags that may not be passed over: links, and whatever changes how the rest is read.
STOP_NAMES = b"base math svg template " + TAGS_BY_BIT[TAG_RAW]
METADATA_STOP_NAMES = STOP_NAMES + b" html link meta noscript"
PAGE_STOP_NAMES = METADATA_STOP_NAMES + b" a area"
ASSET_STOP_NAMES = PAGE_STOP_NAMES + b" object video blockquote del ins q frame img"
LINK_STOPS = cython.declare(Stops, stops_at(STOP_NAMES + b" a area", b""))
METADATA_STOPS = cython.declare(Stops, stops_at(METADATA_STOP_NAMES, b""))
PAGE_STOPS = cython.declare(Stops, stops_at(PAGE_STOP_NAMES, b"id"))
FRAME_STOPS = cython.declare(Stops, stops_at(PAGE_STOP_NAMES + b" frame", b"id"))
ASSET_STOPS = cython.declare(Stops, stops_at(ASSET_STOP_NAMES, b"id src bac"))
ALL_STOPS = cython.declare(
    Stops, stops_at(ASSET_STOP_NAMES + b" button form input", b"id src bac sty")
)
