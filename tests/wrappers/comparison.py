"""What a wrapper selects and gives: by itself, and as XPath and XSLT in lxml.

A node is named by its place among the elements and texts of each ancestor, from `html` down.
"""

from lxml import etree

from logosdb.wrappers.runner import runner_for


def parsed(xhtml):
    return etree.fromstring(xhtml.encode(), etree.XMLParser(huge_tree=True)).getroottree()


def own_selection(wrapper, page):
    """For each record, its place and those of each field's nodes."""
    runner = runner_for(wrapper.definition)
    found = []
    for scope in runner.finder.scopes(page.root):
        selected = {reader.field.name: reader.selected(scope) for reader in runner.readers}
        if any(rule.side != "above" for pairs in selected.values() for _, rule in pairs):
            places = {
                name: [[*node.order[1:]] for node, _ in pairs] for name, pairs in selected.items()
            }
            found.append([[*scope.root.order[1:]], places])
    return found


def lxml_selection(xpaths, document):
    """The same from XPath. lxml cannot start from a text node, so each record is counted to."""
    found = []
    for number in range(1, int(document.xpath(f"count({xpaths['record']})")) + 1):
        record = f"({xpaths['record']})[{number}]"
        fields = {
            name: sorted(lxml_places(document, record, f["xpath"]))
            for name, f in xpaths["fields"].items()
        }
        found.append([lxml_places(document, record, ".")[0], fields])
    return sorted(found, key=lambda record: record[0])


def lxml_places(document, start, xpath):
    sheet = etree.XML(_PLACES)
    outer, inner = sheet.findall(".//{*}for-each")[:2]
    outer.set("select", start)
    inner.set("select", xpath)
    return [list(map(int, node.text.split()[1:])) for node in etree.XSLT(sheet)(document).getroot()]


_PLACES = """
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:template match="/"><all><xsl:for-each><xsl:for-each><node>
    <xsl:for-each select="ancestor-or-self::node()[self::* or self::text()]">
      <xsl:value-of select="concat(count(preceding-sibling::*|preceding-sibling::text()), ' ')"/>
    </xsl:for-each>
  </node></xsl:for-each></xsl:for-each></all></xsl:template>
</xsl:stylesheet>
"""


def xslt_records(stylesheet, xhtml):
    result = etree.XSLT(etree.fromstring(stylesheet.encode()))(parsed(xhtml))
    return [
        {field.get("name"): [value.text for value in field] for field in record}
        for record in result.getroot()
    ]


def as_lists(values):
    return {name: [v] if isinstance(v, str) else v or [] for name, v in values.items()}


def own_records(wrapper, page):
    return [as_lists(found.values) for found in runner_for(wrapper.definition).records(page)]
