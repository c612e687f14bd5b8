"""A row of nulls says that a page is of another template, however like the examples it looks."""

from tests.wrappers.scenario import AUTHORS, PRICES, TITLES, detail, extracted, listing


def check(site, page, fields):
    assert page in {record["page"] for record in extracted(site.pages, site.examples)}
    examples = [*site.examples, {"page": page, **dict.fromkeys(fields)}]
    assert extracted(site.pages, examples) == site.records


def test_a_list_with_the_same_tags_is_told_by_its_headline():
    def make(n):
        return f"<li>{AUTHORS[n]}, {TITLES[n]}</li>", {"author": AUTHORS[n], "title": TITLES[n]}

    staff = "<h1>Staff</h1><ul><li>Ann Lee, Manager</li><li>Bo Ek, Clerk</li></ul>"
    site = listing(make, "<h1>Authors</h1><ul>{}</ul>", others={"staff.html": staff})
    check(site, "staff.html", ["author", "title"])


def test_a_page_with_all_the_landmarks_is_told_by_a_class_of_its_own():
    def page(title, price, more=""):
        return f'<div class="book"><h1>{title}</h1><p class="price">{price}</p>{more}</div>'

    voucher = page("Voucher", "$10.00", '<form class="gift"></form>')
    site = detail(
        lambda n: (page(TITLES[n], PRICES[n]), {"title": TITLES[n], "price": PRICES[n]}),
        others={"voucher.html": voucher},
    )
    check(site, "voucher.html", ["title", "price"])
