"""The evidence that one page is another's parent in the `logical` kernel."""

from typing import Literal, NamedTuple

Evidence = Literal[
    "declared-up",
    "same-list",
    "breadcrumb",
    "declared-down",
    "framed-menu",
    "link-named-up",
    "frame",
    "main-menu",
    "nested",
    "named-elsewhere",
    "like-breadcrumb",
    "listed",
    "template-leads-back",
    "path",
    "by-title",
    "in-content",
    "content-leads-back",
    "comes-before",
    "nearest",
    "other-folder",
    "deeper-path",
    "index-page",
    "comes-later",
    "teaser",
]


class Meaning(NamedTuple):
    weight: float
    sentence: str


EVIDENCE: dict[Evidence, Meaning] = {
    "declared-up": Meaning(200, "The page marks its link to the parent as leading up."),
    "same-list": Meaning(70, "The page continues a list that begins on the parent."),
    "breadcrumb": Meaning(60, "The page's breadcrumb names the parent."),
    "declared-down": Meaning(40, "The parent marks its link to the page as leading down."),
    "framed-menu": Meaning(
        30, "The menu that pages show in a frame has the page below the parent."
    ),
    "link-named-up": Meaning(15, 'The page\'s link to the parent is named "Up".'),
    "frame": Meaning(10, "The parent loads the page in a frame, or refreshes to it."),
    "main-menu": Meaning(9, "The page is at the top level of the site's menu."),
    "nested": Meaning(7, "Menus or tables of contents nest the page under the parent."),
    "named-elsewhere": Meaning(
        9,
        "Other pages' menus or its breadcrumb have the page below the parent, which lacks a link.",
    ),
    "like-breadcrumb": Meaning(5, "The page names the parent in a line like a breadcrumb."),
    "listed": Meaning(3, "The parent lists the page, as an entry that begins a line."),
    "template-leads-back": Meaning(7, "The page's navigation leads back to the parent."),
    "path": Meaning(3, "The page's path continues the parent's."),
    "by-title": Meaning(1, "The parent's entry is the page's title."),
    "in-content": Meaning(1, "The parent links to the page from its own content."),
    "content-leads-back": Meaning(1, "The page's content links back to the parent."),
    "comes-before": Meaning(1, 'The parent comes earlier in the chain of "next" links.'),
    "nearest": Meaning(0.5, "A breadth-first search first reaches the page from the parent."),
    "other-folder": Meaning(-1, "The parent is in another folder."),
    "deeper-path": Meaning(-2, "The parent has the longer path."),
    "index-page": Meaning(-4, "The parent links to many pages that do not lead back to it."),
    "comes-later": Meaning(-6, 'The parent comes later in the chain of "next" links.'),
    "teaser": Meaning(
        -7, "The home page shows a few pages of a kind, and another page lists more."
    ),
}
