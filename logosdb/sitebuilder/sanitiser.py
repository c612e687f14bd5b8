"""The markup that a built page may have from a stored one: text, structure, links and images."""

import re

import nh3


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


HEADINGS = _words("h1 h2 h3 h4 h5 h6")
TAGS = HEADINGS | _words(
    """a abbr b bdi bdo blockquote br caption cite code dd del details dfn div dl dt em figcaption
    figure hr i img ins kbd li mark ol p pre q rp rt ruby s samp small span strong sub summary sup
    table tbody td tfoot th thead time tr u ul var wbr"""
)
MATH_TOKENS = _words("mi mn mo ms mtext")
"""The leaves of a formula. What is inside them is HTML again."""
MATH_TAGS = MATH_TOKENS | _words(
    """math annotation menclose merror mfenced mfrac mmultiscripts mover mpadded mphantom
    mprescripts mroot mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtr munder munderover
    semantics"""
)
_MATH_ATTRIBUTES = _words(
    """accent accentunder close columnalign columnspan display displaystyle fence form largeop
    linethickness mathvariant movablelimits notation open rowspan separators stretchy"""
)
ATTRIBUTES = {
    "*": {"dir", "id", "lang", "style", "title"},
    "a": {"href"},
    "img": {"alt", "height", "src", "width"},
    "li": {"value"},
    "ol": {"reversed", "start", "type"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan", "scope"},
    "time": {"datetime"},
    **{tag: set(_MATH_ATTRIBUTES) for tag in MATH_TAGS},
}
_SCHEMES = _words(
    """callto doi ftp ftps geo git http https irc ircs magnet mailto news nntp sftp sip skype sms
    ssh tel webcal whatsapp xmpp"""
)
_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*):", re.IGNORECASE)


def is_safe_link(href: str) -> bool:
    """For an `href` that is in normal form, or ours."""
    scheme = _SCHEME.match(href)
    return scheme is None or scheme[1].lower() in _SCHEMES


def _data_in_images_alone(tag: str, name: str, value: str) -> str | None:
    if name == "href":
        return value if is_safe_link(value) else None
    is_data = name == "src" and value.startswith("data:")
    return None if is_data and not value.startswith("data:image/") else value


_CLEANER = nh3.Cleaner(
    tags={*TAGS, *MATH_TAGS},
    attributes=ATTRIBUTES,
    attribute_filter=_data_in_images_alone,
    allowed_classes={"a": {"permalink"}, "div": {"row", "table"}, "td": {"short"}},
    # These carry meaning: a struck-out deadline is no deadline.
    filter_style_properties={"font-style", "font-weight", "text-decoration"},
    url_schemes={*_SCHEMES, "data"},
    link_rel=None,
)


def sanitised(html: str) -> str:
    return _CLEANER.clean(html)
