"""Sites, pages, anchors, links and DOM subgraphs."""

from typing import Literal, get_args

from logosdb_schema.base import Node, Relationship, computed, described, private
from logosdb_schema.measures import Compared, Measured

UrlState = Literal["nonweb", "broken", "outside", "resource", "unvisited"]
LinkType = Literal["kernel", "up", "down", "across", "inside", "orphan", UrlState]
LINK_TYPES: tuple[LinkType, ...] = get_args(LinkType)
Region = Literal["content", "navigation", "breadcrumb", "header", "footer", "sidebar"]
PAGE_FACTS = ("description", "canonical", "robots", "language", "word_count")
FRAME_TAGS = ("frame", "iframe")


class Site(Compared, Node):
    """A web site."""

    name: str = described("Unique in the database.")
    source: str = described("The folder, URL or archives that it was loaded from.")
    scope: str = described("The URL prefix of its pages.")
    root: str = described("The URL of its root page.")
    kernel: str = described("How its kernel was derived: `bfs` or `logical`.")
    complete: bool = described("False where a crawl was cut short or a part could not be read.")
    ingested_at: str = described("When it was loaded, in UTC, as `2026-01-31T12:00:00Z`.")
    live: bool = private("False for a copy that is being written or deleted.")
    ingest_record: str | None = private("How it was ingested, as JSON.", set_later=True)
    code_digest: str | None = private("Of the code that wrote its pages' memos.")
    user_writes: int | None = private("The database's count of those when it was written.")


class Address(Node):
    site: str = described("The name of its site.")
    url: str = described("Its URL, with no fragment but a route such as `#/a`.")
    key: str = described(
        "Its URL in normal form, by which one site's `Url` meets another's `Page`."
    )
    http_status: int | None = described("The status of the reply, in a crawl or an archive.")
    content_type: str | None = described("The reply's `Content-Type` header.")
    fetched_at: str | None = described("When it was fetched, in UTC, as `2026-01-31T12:00:00Z`.")
    in_sitemap: bool = described("Whether a sitemap that was read lists it.")


class Page(Measured, Address):
    """An HTML document in the scope of a site."""

    path: str = described("Unique in its site, and the same from one ingest to the next.")
    title: str | None = described("The text of its `<title>`.")
    description: str | None = described("The `content` of its description `<meta>`.")
    canonical: str | None = described("The URL that its `<link rel=canonical>` names.")
    robots: str | None = described("The `content` of its robots `<meta>`, in lower case.")
    language: str | None = described("The `lang` of its `html` element.")
    word_count: int | None = described("The words in its body, with those of the template.")
    depth: int | None = described("Its least number of clicks from the root; null if unreached.")
    level: int | None = described("Its depth in the kernel; null if unreached.")
    has_dom: bool = described("Whether its DOM subgraph is stored.")
    stale_reason: str | None = described(
        "Why the last ingest could not read it, and kept the copy from before; else null."
    )
    rendered: bool | None = described("True where its content is what a browser built; else null.")
    unrendered_reason: str | None = described(
        "Why it is stored as served, though it needs [a browser](rendering.md); else null."
    )
    categories: list[str] | None = computed("After `classify`: the categories of its segments.")
    kernel_pre: int | None = private("Its number in a pre-order walk of the kernel.")
    kernel_post: int | None = private("Its number in a post-order walk of the kernel.")
    kernel_order: int | None = private("The order of its kernel link.", set_later=True)


class Url(Address):
    """A link's target that is no page of this site, or a file that a page loads. For an `href` that
    cannot be parsed, `url` is the `href` itself."""

    state: UrlState | Literal["redirect"] = described(
        "The type of the links that end here (`nonweb`, `broken`, `outside`, `resource`,"
        " `unvisited`), or `redirect`."
    )
    reason: str | None = described("Why it is no page, where the source tells.")
    size: int | None = described("Of a file, in bytes, where the source tells.")


class Source(Node):
    """A page's bytes."""

    public = False
    hangs_by = "HAS_SOURCE"

    data: str = private("Compressed with Zstandard, then in Base64: kglite takes no bytes.")
    encoding: str = private("The WHATWG name of the encoding that was settled on.")
    is_xml: bool = private("Whether a browser would read it as XML.")
    served: str | None = private("The bytes as served, where `data` is a rendered DOM.")
    markup: str | None = private("What an audit needs of it, as JSON; null if that is unread.")
    replies: str | None = private("As JSON: its validators, and the headers that bear on links.")
    facts: str | None = private("A memo of what parsing it gave.")
    signs: str | None = private("A memo of what it shows of the hierarchy.", set_later=True)
    digests: str | None = private("Of this node, its links and its loads.", set_later=True)


class Anchor(Node):
    """Where a link starts, or the place in a page that a link's fragment names."""

    hangs_by = "HAS_ANCHOR"

    role: Literal["source", "target"] = described("`source` or `target`.")
    order: int | None = described("Source: the `order` of its link.")
    href: str | None = described("Source: the link's address as the page has it.")
    text: str | None = described("Source: the `text` of its link.")
    fragment: str | None = described("Target: its `id` or `name`. Only those linked to are stored.")


class Element(Node):
    """An element of a page's DOM subgraph."""

    tag: str = described("Its name, in lower case for HTML.")
    index: int = described("Its place among its parent's elements and texts, from 0.")
    attributes: list[str] = described("Each as `name=value`, in the page's order.")


class Text(Node):
    """A text node of a page's DOM subgraph. White space is kept; comments are left out."""

    text: str = described("Its characters.")
    index: int = described("Its place among its parent's elements and texts, from 0.")


class HasPage(Relationship):
    """From a site to each of its pages."""

    name, starts, ends = "HAS_PAGE", (Site,), (Page,)


class HasUrl(Relationship):
    """From a site to each target that is not one of its pages."""

    name, starts, ends = "HAS_URL", (Site,), (Url,)


class LinksTo(Relationship):
    """One for each link, repeats included. It ends where the link's redirects end."""

    name, starts, ends = "LINKS_TO", (Page,), (Page, Url)

    type: LinkType = described("See [link types](link-model.md#link-types).")
    order: int = described("Its place among its page's links, from 0.")
    tag: str = described("`a`, `area`, `frame`, `iframe` or `meta`.")
    text: str = described("Its text, else its image's `alt` or its label; up to 1,000 characters.")
    first: bool = described("True on the first link of each pair of source and target.")
    fragment: str | None = described("What follows the `#`, percent-decoded.")
    via: str | None = described("The URL that the link names, where that redirects.")
    nofollow: bool = described(
        "Whether its `rel`, or its page's robots `<meta>` or `X-Robots-Tag`, says `nofollow`."
    )
    region: Region | None = computed(
        "Where it stands on its page: `content`, or in the template `navigation`, `breadcrumb`,"
        " `header`, `footer` or `sidebar`. Null if the site has only had the `bfs` kernel."
    )


class Loads(Relationship):
    """From a page to each file that it [loads](link-model.md#loaded-files). These are no links."""

    name, starts, ends = "LOADS", (Page,), (Url,)

    order: int = described("Its place among its page's files, from 0.")
    tag: str = described("The element that names it, or `style` for CSS.")
    href: str = described("Its address as the page or the stylesheet has it.")
    via: str | None = described("The URL of the stylesheet that names it.")


class ParentOf(Relationship):
    """The kernel."""

    name, starts, ends = "PARENT_OF", (Page,), (Page,)

    order: int = described(
        "Orders a page's children: the `order` of the kernel link. Where a frame's menu, a pager"
        " or other pages' menus gave the page some of its children, their place from 0."
    )
    headings: list[str] | None = computed(
        "In the `logical` kernel, the menu's headings between the two that have no page."
    )
    evidence: list[str] | None = computed(
        "In the `logical` kernel, [what spoke for it](hierarchy.md#evidence), strongest first."
    )


class RedirectsTo(Relationship):
    """One step of a chain of HTTP redirects."""

    name, starts, ends = "REDIRECTS_TO", (Url,), (Url, Page)


class HasAnchor(Relationship):
    """From a page to its source and target anchors."""

    name, starts, ends = "HAS_ANCHOR", (Page,), (Anchor,)


class PointsTo(Relationship):
    """From each source anchor to its target anchor, or else to its link's target."""

    name, starts, ends = "POINTS_TO", (Anchor,), (Anchor, Page, Url)


class HasSource(Relationship):
    """From a page to its bytes."""

    name, starts, ends = "HAS_SOURCE", (Page,), (Source,)


class HasDom(Relationship):
    """From a page to its `html` element."""

    name, starts, ends = "HAS_DOM", (Page,), (Element,)

    size: int = private("How many nodes there are. Their ids follow the root's, in document order.")


class HasChild(Relationship):
    """From an element to each of its children."""

    name, starts, ends = "HAS_CHILD", (Element,), (Element, Text)


class NextSibling(Relationship):
    """From an element to the next element of its parent. Texts do not count."""

    name, starts, ends = "NEXT_SIBLING", (Element,), (Element,)


NODES: tuple[type[Node], ...] = (Site, Page, Url, Anchor, Source, Element, Text)
RELATIONSHIPS: tuple[type[Relationship], ...] = (
    *(HasPage, HasUrl, LinksTo, Loads, ParentOf, RedirectsTo, HasAnchor, PointsTo, HasSource),
    *(HasDom, HasChild, NextSibling),
)
