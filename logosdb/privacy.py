"""What lies in a site's folder and is not the site's content: hidden files and server-side code."""

import re

SCRIPT_SUFFIX = re.compile(r"\.(php\d?|phtml|aspx?|ashx|jspx?|jsf|cfm|cgi|pl|do|action)")
"""The suffixes of files that a server runs, and under which a mirror saves what they wrote."""

_EVIDENT_CODE = (
    rb"<\?php[\s/$]|<\?=\s*[$\w]|<jsp:\w|<cf(?:set|query|output|include|script)\b"
    rb"|<%@\s*(?:page|language|taglib|include|import|control|master|codepage)\b"
    rb"|<%\s*(?:dim\s|set\s+\w+\s*=|response\.write|out\.print|option\s+explicit)"
    rb"|<(?:script|asp:\w+)\s[^<>]*\brunat\s*=\s*[\"']?server"
)
_EVIDENT = re.compile(_EVIDENT_CODE, re.IGNORECASE)
_IN_PHP = re.compile(_EVIDENT_CODE + rb"|<\?(?!xml|import)[\s$\w]", re.IGNORECASE)
_IN_OTHER_SCRIPTS = re.compile(_EVIDENT_CODE + rb"|<%|\A#!", re.IGNORECASE)
_SAMPLES = re.compile(rb"<(textarea|xmp|pre|code)[\s>].*?(?:</\1|\Z)", re.IGNORECASE | re.DOTALL)
_BROWSER_TEMPLATES = re.compile(
    rb"<script\s[^<>]*(?:template|tmpl|text/html).*?(?:</script|\Z)", re.IGNORECASE | re.DOTALL
)


def is_hidden(path: str) -> bool:
    """Whether a path within a site, with `/` between its parts, has a part that begins with a dot.

    `.well-known` is public by its standard, RFC 8615.
    """
    parts = path.partition("?")[0].split("/")
    return any(part.startswith(".") and part not in (".", "..", ".well-known") for part in parts)


def has_server_code(path: str, body: bytes) -> bool:
    """Whether a file holds PHP, ASP, JSP or the like, which a server would run and never send.

    What a script wrote holds none, whatever its name. A file that is not named as a script may
    show code as a sample, and has to hold it beyond doubt.
    """
    suffix = SCRIPT_SUFFIX.fullmatch("." + path.partition("?")[0].rpartition(".")[2].lower())
    if suffix is None:
        return bool(_EVIDENT.search(body) and _EVIDENT.search(_SAMPLES.sub(b"", body)))
    if suffix[1].startswith("ph"):
        return bool(_IN_PHP.search(body))
    return bool(
        _EVIDENT.search(body) or _IN_OTHER_SCRIPTS.search(_BROWSER_TEMPLATES.sub(b"", body))
    )
