"""What the user is told of pages that needed a browser, and what that means for their site."""

from collections.abc import Iterator

from logosdb.sources.browser.chromium import NO_BROWSER
from logosdb.sources.documents import SiteSource

_NAMED = 3


def report_unrendered(site: SiteSource, remedy: str | None) -> Iterator[str]:
    """Marks the site as incomplete where there are any."""
    failed = [page for page in site.documents if page.unrendered_reason]
    if failed:
        site.lacks_unread_pages()
    if lacking := [page for page in failed if page.unrendered_reason == NO_BROWSER]:
        yield (
            f"JavaScript builds {len(lacking):,} page(s) of {site.name!r}, such as"
            f" {lacking[0].path or lacking[0].url}, and there is no browser to run it. Their text"
            f" and links are lacking. To get them, {remedy}"
        )
    if others := [page for page in failed if page.unrendered_reason != NO_BROWSER]:
        named = "; ".join(f"{it.path or it.url} ({it.unrendered_reason})" for it in others[:_NAMED])
        yield (
            f"{len(others):,} page(s) of {site.name!r} could not be rendered: {named}"
            f"{'; ...' * (len(others) > _NAMED)}. Each has an `unrendered_reason`."
        )
