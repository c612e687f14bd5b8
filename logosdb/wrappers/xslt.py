"""From a wrapper to an XSLT 1.0 stylesheet. `values.py` and `runner.py` say the same in Python.

The result is `<records><record><field name="..."><value>`, with a `value` for each value.
"""

import re
from collections.abc import Iterator
from typing import Any, TypeAlias

from lxml import etree
from lxml.builder import E, ElementMaker  # type: ignore[import-not-found]

from logosdb.dom.visibility import BLOCK_TAGS, UNREAD_TAGS
from logosdb.dom.xhtml import xml_text
from logosdb.wrappers.gaps import SPANS, xslt_gaps
from logosdb.wrappers.literals import literal
from logosdb.wrappers.pages import ABSOLUTE_PREFIX
from logosdb.wrappers.paper.xpath import path_to_xpath
from logosdb.wrappers.runs import edge_xpath
from logosdb.wrappers.xpath import HIDES, record_xpath, rule_xpaths
from logosdb_schema.wrapper_format import Definition
from logosdb_schema.wrapper_rules import FieldRules, Reading, RecordRule

_NAMESPACE = "http://www.w3.org/1999/XSL/Transform"
_XSL = ElementMaker(namespace=_NAMESPACE, nsmap={"xsl": _NAMESPACE})
_WIDE_SPACES = "".join(filter(str.isspace, map(chr, range(0x80, 0x3001))))
_Xml: TypeAlias = Any  # what the builder makes, which has no type stubs

_TEXT_TEMPLATES = f"""
  <xsl:template mode="{{mode}}" match="{"|".join(sorted(UNREAD_TAGS))}"/>
  <xsl:template mode="{{mode}}" match="{"|".join(sorted(BLOCK_TAGS))}">
    <xsl:value-of select="' '"/><xsl:apply-templates mode="{{mode}}"/><xsl:value-of select="' '"/>
  </xsl:template>
"""
_LIBRARY = f"""
<xsl:stylesheet version="1.0" xmlns:xsl="{_NAMESPACE}">
  <xsl:output method="xml" encoding="UTF-8" indent="yes"/>
  <xsl:variable name="wide-spaces" select="'{_WIDE_SPACES}'"/>
  <xsl:variable name="spaces" select="'{" " * len(_WIDE_SPACES)}'"/>
  {_TEXT_TEMPLATES.format(mode="text")}
  {_TEXT_TEMPLATES.format(mode="visible")}
  <xsl:template mode="visible" priority="1" match="*/*/*[{HIDES}]"/>
  <xsl:template name="after">
    <xsl:param name="text"/><xsl:param name="marker"/>
    <xsl:value-of select="substring-after($text, $marker)"/>
  </xsl:template>
  <xsl:template name="after-last">
    <xsl:param name="text"/><xsl:param name="marker"/>
    <xsl:choose>
      <xsl:when test="contains($text, $marker)">
        <xsl:call-template name="after-last">
          <xsl:with-param name="text" select="substring-after($text, $marker)"/>
          <xsl:with-param name="marker" select="$marker"/>
        </xsl:call-template>
      </xsl:when>
      <xsl:otherwise><xsl:value-of select="$text"/></xsl:otherwise>
    </xsl:choose>
  </xsl:template>
  <xsl:template name="before">
    <xsl:param name="text"/><xsl:param name="marker"/>
    <xsl:value-of select="substring-before($text, $marker)"/>
    <xsl:if test="not(contains($text, $marker))"><xsl:value-of select="$text"/></xsl:if>
  </xsl:template>
  <xsl:template name="before-last">
    <xsl:param name="text"/><xsl:param name="marker"/>
    <xsl:call-template name="before">
      <xsl:with-param name="text" select="$text"/><xsl:with-param name="marker" select="$marker"/>
    </xsl:call-template>
    <xsl:if test="contains(substring-after($text, $marker), $marker)">
      <xsl:value-of select="$marker"/>
      <xsl:call-template name="before-last">
        <xsl:with-param name="text" select="substring-after($text, $marker)"/>
        <xsl:with-param name="marker" select="$marker"/>
      </xsl:call-template>
    </xsl:if>
  </xsl:template>
  <xsl:template name="values">
    <xsl:param name="text"/><xsl:param name="marker" select="''"/>
    <xsl:choose>
      <xsl:when test="$marker and contains($text, $marker)">
        <xsl:call-template name="values">
          <xsl:with-param name="text" select="substring-before($text, $marker)"/>
        </xsl:call-template>
        <xsl:call-template name="values">
          <xsl:with-param name="text" select="substring-after($text, $marker)"/>
          <xsl:with-param name="marker" select="$marker"/>
        </xsl:call-template>
      </xsl:when>
      <xsl:when test="normalize-space($text)">
        <value><xsl:value-of select="normalize-space($text)"/></value>
      </xsl:when>
    </xsl:choose>
  </xsl:template>
</xsl:stylesheet>
"""


def stylesheet(definition: Definition) -> str:
    sheet = etree.fromstring(_LIBRARY, etree.XMLParser(remove_blank_text=True))
    if definition.method == "paper":
        body = list(_path_records(definition))
    else:
        fields = [_field(field, definition.record) for field in definition.fields]
        records = record_xpath(definition.record, definition.fields)
        order = _in_order(any(rule.target == "text" for rule in definition.record.rules))
        body = [_XSL("for-each", *order, *_record(fields), select=records)]
        if definition.record.grid:
            spanned = f"({records})[../tr/*[@rowspan > 1]]"
            body.append(_XSL("if", _XSL.message(SPANS), test=spanned))
    sheet.insert(1, _XSL.template(E.records(*body), match="/"))
    for gap in reversed([*xslt_gaps(definition)]):
        sheet.insert(0, etree.Comment(" " + re.sub("-(?=-)", "- ", xml_text(gap)) + " "))
    return etree.tostring(sheet, pretty_print=True).decode("ascii")


def _record(fields: list[_Xml]) -> list[_Xml]:
    """A record, unless it has no value at all."""
    copy = E.record(_XSL("copy-of", select="$fields"))
    return [_XSL.variable(*fields, name="fields"), _XSL("if", copy, test="string($fields)")]


def _field(field: FieldRules, record: RecordRule) -> _Xml:
    names = [f"rule{number}" for number, _ in enumerate(field.rules, 1)]
    variables = [
        _XSL.variable(name=name, select=xpath)
        for name, xpath in zip(names, rule_xpaths(field, record), strict=True)
    ]
    cases = [
        _XSL.when(*_read(rule.reading), test=f"count(. | ${name}) = count(${name})")
        for name, rule in zip(names, field.rules, strict=True)
    ]
    nodes = " | ".join(f"${name}" for name in names)
    order = _in_order(field.many and any(rule.target == "text" for rule in field.rules))
    loop = [_XSL("for-each", *order, _XSL.choose(*cases), select=nodes)] if names else []
    return _named(field, *variables, *loop)


def _in_order(has_texts: bool) -> list[_Xml]:
    """libxml2 may put a text before what lies inside the element that precedes it."""
    place = "count(preceding::node()) + count(ancestor::node())"
    return [_XSL.sort({"data-type": "number"}, select=place)] if has_texts else []


def _named(field: FieldRules, *content: _Xml) -> _Xml:
    # In the attribute of a literal element, braces would hold an expression.
    return E.field(*content, name=xml_text(field.name).replace("{", "{{").replace("}", "}}"))


def _read(reading: Reading, *, itself: bool = False) -> Iterator[_Xml]:
    """The values of the current node."""
    if reading.path:
        return
    yield from _run(reading) if reading.is_a_run else ()
    yield _XSL.variable(_whole_text(reading, itself), name="raw")
    yield _XSL.variable(
        name="text0", select="normalize-space(translate($raw, $wide-spaces, $spaces))"
    )
    cuts = [("after", marker) for marker in reading.after]
    cuts += [("after-last", reading.after_last)] if reading.after_last else []
    cuts += [("before-last", reading.before_last)] if reading.before_last else []
    cuts += [("before", reading.before)] if reading.before else []
    for number, (template, marker) in enumerate(cuts):
        call = _call(template, text=f"$text{number}", marker=literal(marker))
        yield _XSL.variable(call, name=f"text{number + 1}")
    yield _call("values", text=f"$text{len(cuts)}", marker=literal(reading.split or ""))


def _run(reading: Reading) -> Iterator[_Xml]:
    """Variables, of which `run` has the children that are read."""
    children = "node()"
    if reading.line:
        children += f"[count(preceding-sibling::br)={reading.line - 1}][not(self::br)]"
    sides = [(edge, ">") for edge in reading.since] + [(edge, "<") for edge in reading.until]
    for number, (edge, side) in enumerate(sides):
        found = f"{children}[{edge_xpath(edge)}][{'last()' if edge.last else 1}]"
        yield _XSL.variable(name=f"edge{number}", select=found)
        place = "preceding-sibling::node()"
        children += f"[not($edge{number}) or count({place}) {side} count($edge{number}/{place})]"
    children += "".join(f"[not(self::{tag})]" for tag in reading.without)
    yield _XSL.variable(name="run", select=children)


def _whole_text(reading: Reading, itself: bool) -> _Xml:
    if reading.attribute and reading.absolute:
        resolved = f"../@*[name()=concat('{ABSOLUTE_PREFIX}', name(current()))]"
        return _XSL("value-of", select=f"{resolved} | self::node()[not({resolved})]")
    if reading.attribute:
        return _XSL("value-of", select=".")
    children = "$run" if reading.is_a_run else "node()"
    mode = "visible" if reading.visible else "text"
    return _XSL(
        "apply-templates", mode=mode, select="." if itself else f"self::text() | {children}"
    )


def _call(template: str, **parameters: str) -> _Xml:
    given = [_XSL("with-param", name=name, select=value) for name, value in parameters.items()]
    return _XSL("call-template", *given, name=template)


def _path_records(definition: Definition) -> Iterator[_Xml]:
    """The paper's stylesheet, for several fields: on list pages, their n-th nodes are a record."""
    nth = "[$place]" if definition.many else ""
    fields = []
    for number, field in enumerate(definition.fields, 1):
        nodes = path_to_xpath(field.path) if field.path else "/.."
        filled = "[normalize-space(translate(., $wide-spaces, $spaces))]"
        yield _XSL.variable(name=f"field{number}", select=f"({nodes}){filled}")
        values = _XSL(
            "for-each",
            *_in_order(not nth),
            *_read(Reading(), itself=True),
            select=f"$field{number}{nth}",
        )
        fields.append(_named(field, values))
    if not definition.many:
        yield from _record(fields)
        return
    every = " | ".join(f"$field{number}" for number, _ in enumerate(fields, 1))
    place = _XSL.variable(name="place", select="position()")
    yield _XSL("for-each", place, *_record(fields), select=every)
