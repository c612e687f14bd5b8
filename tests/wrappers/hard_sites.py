"""Sites on which the obvious rule gives a wrong value. Each function makes one."""

import json
from functools import partial

from tests.wrappers.scenario import AUTHORS, BASE, PRICES, TITLES, detail, listing

SITES = {}
BEYOND_XSLT = set()
"""Those whose stylesheet says that it cannot give all records."""


def site(make):
    SITES[make.__name__] = make
    return make


def beyond_xslt(make):
    BEYOND_XSLT.add(make.__name__)
    return site(make)


def script(data, kind="application/ld+json"):
    return f'<script type="{kind}">{json.dumps(data)}</script>'


def book(n, more="", **values):
    return f'<div class="book"><h1>{TITLES[n]}</h1>{more}</div>', {"title": TITLES[n], **values}


# Exact and loose


def stock(markup, label):
    def make(n):
        state = "OutOfStock" if n % 3 == 1 else "InStock"
        return book(n, markup(f"https://schema.org/{state}") + label, stock=state)

    return detail(make, given=[0, 2])


@beyond_xslt
def an_exact_value_in_json_beside_a_loose_label():
    return stock(lambda url: script({"availability": url}), "<p>In stock: <span></span></p>")


@site
def an_exact_value_in_an_attribute_beside_a_loose_text():
    return stock(lambda url: f'<link itemprop="availability" href="{url}">', "<b>In Stock</b>")


# JSON


def product(n, **more):
    return {"@type": "Product", **more, "sku": f"{37 * n:05}", "gtin13": f"40000{7919 * n:08}"}


@beyond_xslt
def json_with_another_key_or_without_the_wanted_one():
    def make(n):
        data = product(n, **{"brand": "Oak"} if n > 3 else {})
        gtin = data.pop("gtin13") and None if n == 7 else data["gtin13"]
        return book(n, script(data), gtin=gtin)

    return detail(make)


@beyond_xslt
def json_from_one_example():
    return detail(lambda n: book(n, script(product(n)), sku=product(n)["sku"]), given=[1])


@beyond_xslt
def a_digit_in_json_that_a_sentence_has_too():
    def make(n):
        data = script({"aggregateRating": {"ratingValue": 1 + 2 * n % 5}})
        return book(n, f"{data}<p>All of item {n + 1} is new.</p>", stars=str(1 + 2 * n % 5))

    return detail(make, given=[0])


@beyond_xslt
def json_that_a_script_passes_on():
    def make(n):
        return book(n, f"<script>layer.push({json.dumps(product(n))})</script>", sku=f"{37 * n:05}")

    return detail(make, given=[1, 2])


@beyond_xslt
def json_with_escapes():
    names = [f'Café "{title}"' if n % 2 else f"Inn {n}" for n, title in enumerate(TITLES)]
    return detail(lambda n: book(n, script({"shop": names[n]}), shop=names[n]), given=[0, 1])


@beyond_xslt
def json_ld_in_several_scripts_arrays_and_graphs():
    def make(n):
        shop, offer = {"@type": "Store", "sku": "none"}, {"price": f"{n + 3}.50"}
        own = product(n, offers=[offer, {"price": "1"}] if n > 8 else offer)
        forms = [
            script(own) + script(shop),
            script(shop) + script(own),
            script({"@graph": [shop, own]}),
            script([own, shop]),
        ]
        return book(n, forms[n % 4], sku=own["sku"], price=offer["price"])

    return detail(make, given=[4])


@beyond_xslt
def json_with_named_values_in_any_order():
    def make(n):
        pairs = [{"name": "Author", "value": AUTHORS[n]}, {"name": "Price", "value": PRICES[n]}]
        return book(n, script(product(n, more=pairs[:: -1 if n > 4 else 1])), by=AUTHORS[n])

    return detail(make)


@beyond_xslt
def json_with_many_values():
    def make(n):
        names = AUTHORS[n : n + 1 + n % 3]
        people = [{"name": name} for name in names]
        return book(n, script({"author": people if names[1:] else people[0]}), by=names)

    return detail(make, given=[0, 1])


@beyond_xslt
def json_in_an_attribute_and_in_code():
    def make(n):
        data = json.dumps({**({"new": 1} if n > 4 else {}), "by": AUTHORS[n]})
        code = f"<script>var a = [1]; window.state = {json.dumps(product(n))}; go();</script>"
        return book(n, f"<i data-book='{data}'></i>{code}", by=AUTHORS[n], sku=product(n)["sku"])

    return detail(make, given=[1, 2, 3])


@beyond_xslt
def json_in_each_record():
    def make(n):
        markup = f'<li class="item"><h3>{TITLES[n]}</h3>{script(product(n))}</li>'
        return markup, {"title": TITLES[n], "sku": product(n)["sku"]}

    return listing(make, "<ul>{}</ul>")


# Tables

TABLE = "<table><tr><th>Author<th>Title<th>Price</tr>{}</table>"


def spanning(sizes, given, tag="td"):
    """`sizes` has the rowspan of the first cell of each row, and 0 where one above covers it."""

    def make(n):
        top = max(m for m in range(n + 1) if sizes[m])
        first = f"<{tag} rowspan={sizes[n]}>{AUTHORS[n]}</{tag}>" if sizes[n] else ""
        values = {"author": AUTHORS[top], "title": TITLES[n], "price": PRICES[n]}
        return f"<tr>{first.replace(' rowspan=1', '')}<td>{TITLES[n]}<td>{PRICES[n]}</tr>", values

    return listing(make, TABLE, given)


@beyond_xslt
def a_cell_that_spans_the_examples():
    return spanning([2, 0, 1, 3, 0, 0, 1, 1, 4, 0, 0, 0], [0, 1])


@beyond_xslt
def a_heading_cell_that_spans_rows():
    return spanning([2, 0, 1, 3, 0, 0, 1, 1, 4, 0, 0, 0], [0, 1, 2], "th")


@beyond_xslt
def spans_on_another_page_alone():
    return spanning([1, 1, 1, 1, 1, 1, 2, 0, 3, 0, 0, 1], [0, 1, 2])


@beyond_xslt
def spans_from_one_example():
    return spanning([2, 0, 1, 3, 0, 0, 1, 1, 4, 0, 0, 0], [0])


@beyond_xslt
def a_cell_that_spans_columns():
    def make(n):
        cells = "<td colspan=2>Unknown" if n in (4, 9) else f"<td>{AUTHORS[n]}<td>{TITLES[n]}"
        note = "<tr><td colspan=3>New in 2026</tr>" * (n == 3)
        author = "Unknown" if n in (4, 9) else AUTHORS[n]
        return f"{note}<tr>{cells}<td>{PRICES[n]}</tr>", {"author": author, "price": PRICES[n]}

    return listing(make, TABLE)


# Hidden text


def sort_keys(keyed, read):
    def make(n):
        count = str(560 + 7 * n)
        key = f'<span style="display: none">{count:0>6}</span>' * (n in keyed)
        values = {"title": TITLES[n], "count": read(count)}
        return f"<tr><td>{TITLES[n]}</td><td>{key}{count}</td></tr>", values

    return listing(make, "<table>{}</table>")


@site
def a_hidden_sort_key_in_each_cell():
    return sort_keys(range(12), str)


@site
def a_hidden_sort_key_in_later_cells():
    return sort_keys((4, 9), str)


@site
def a_hidden_sort_key_that_is_asked_for():
    return sort_keys(range(12), lambda count: f"{count:0>6}")


@site
def a_text_whose_hidden_end_is_asked_for():
    def make(n):
        more = f"<p class=about>By {AUTHORS[n]}<span hidden>, at {PRICES[n]}</span></p>"
        return book(n, more, about=f"By {AUTHORS[n]}, at {PRICES[n]}")

    return detail(make)


@site
def a_badge_that_is_hidden_where_it_does_not_apply():
    def make(n):
        badge = f"<p{' hidden' * (n > 5)}><span class=badge>{n + 5}% off</span></p>"
        return book(n, badge, sale=None if n > 5 else f"{n + 5}% off")

    return detail(make)


@site
def a_hidden_template_among_the_records():
    item = '<li class="item"{}><b>{}</b> <i>{}</i></li>'
    template = item.format(' style="display:none"', "{name}", "{price}")
    return listing(
        lambda n: (item.format("", TITLES[n], PRICES[n]), {"title": TITLES[n], "price": PRICES[n]}),
        f"<ul>{template}{{}}</ul>",
    )


# Lazy images

GIF = "data:image/gif;base64,R0lGODlhAQABAAAAACw="


def image(n, eager, name="data-src", placeholder="/blank.gif", twin=False):
    plain = f'<img src="/img/{n}.jpg" alt="{TITLES[n]}">'
    late = f'<img class="lazyload" src="{placeholder}" {name}="/img/{n}.jpg" alt="{TITLES[n]}">'
    return plain if n in eager else late + f"<noscript>{plain}</noscript>" * twin


def covers(given=(0, 1, 2), base=BASE, **options):
    def make(n):
        markup = f'<div class="card">{image(n, **options)}<h3>{TITLES[n]}</h3></div>'
        return markup, {"title": TITLES[n], "cover": f"{base}img/{n}.jpg"}

    return listing(make, given=given)


@site
def lazy_images_after_eager_examples():
    return covers(eager=(0, 1, 2, 6))


@site
def eager_images_beside_one_lazy_example():
    return covers([3], "/", eager=(0, 6), placeholder=GIF)


@site
def lazy_images_in_an_unusual_attribute():
    return covers([0, 1, 2], "/", eager=(0, 6), name="data-cover")


@site
def an_unusual_attribute_that_no_example_has():
    return covers(eager=(0, 1, 2, 6), name="data-cover")


@beyond_xslt
def images_that_only_a_srcset_names():
    forms = [
        '<img src="/img/{0}.jpg" srcset="/img/{0}-big.jpg 2x">',
        '<img srcset="/img/{0}.jpg 1x, /img/{0}-big.jpg 2x">',
        '<img src="/blank.gif" data-srcset="/img/{0}.jpg, /img/{0}-big.jpg 2x">',
        '<img src="/blank.gif" data-srcset="/img/{0}-big.jpg 2x" data-src="/img/{0}.jpg">',
    ]

    def make(n):
        markup = f'<div class="card">{forms[n // 3 % 4].format(n)}<h3>{TITLES[n]}</h3></div>'
        return markup, {"title": TITLES[n], "cover": f"{BASE}img/{n}.jpg"}

    return listing(make)


def _within_attributes():
    forms = {
        "srcset": f'<img src="{GIF}" data-srcset="/img/{{0}}.jpg 1x, /img/{{0}}-big.jpg 2x">',
        "a_style": '<p style="background-image: url(/img/{0}.jpg)"></p>',
        "an_attribute_of_any_name": '<p data-bg="img/{0}.jpg"></p>',
    }

    def make(form, n):
        markup = f'<div class="card">{form.format(n)}<h3>{TITLES[n]}</h3></div>'
        return markup, {"title": TITLES[n], "cover": f"{BASE}img/{n}.jpg"}

    for name, form in forms.items():
        SITES[key := f"a_full_url_for_one_in_{name}"] = lambda f=form: listing(partial(make, f))
        BEYOND_XSLT.add(key)


_within_attributes()


@site
def a_lazy_image_on_each_page():
    logo = '<img class="lazyload" src="/blank.gif" data-src="/logo.png">'

    def make(n):
        markup, values = book(n, image(n, eager=[5]), cover=f"{BASE}img/{n}.jpg")
        return logo + markup, values

    return detail(make, given=[0])


@site
def a_gallery_of_lazy_images_with_twins():
    def make(n):
        numbers = range(n, min(n + 3, 12))
        gallery = "".join(image(m, eager=[n], twin=True) for m in numbers)
        return book(n, f"<div class=pics>{gallery}</div>", pics=[f"/img/{m}.jpg" for m in numbers])

    return detail(make)


# A first record that stands apart


def item(n, tag="div", kind="item", heading="h3"):
    return (
        f'<{tag} class="{kind}"><{heading}><a href="b{n}.html">{TITLES[n]}</a></{heading}>'
        f'<span class="price">{PRICES[n]}</span></{tag}>'
    )


def with_a_lead(lead, rest, given, tag="div", **first):
    def make(n):
        markup = item(n, **{"tag": tag, **first}) if n % 6 == 0 else item(n, tag)
        return markup, {"title": TITLES[n], "price": PRICES[n]}

    return listing(
        make, given=given, join=lambda m: lead.format(m[0]) + rest.format("".join(m[1:]))
    )


def _leads():
    box, items = '<div class="lead">{}</div>', '<div class="rest">{}</div>'
    layouts = {
        "in_a_box_of_its_own": ((box, items), {}),
        "above_the_box": (("{}", items), {}),
        "one_level_deeper": ((box, "{}"), {}),
        "deep_in_a_section": ((f"<section id=top><div>{box}</div></section>", items), {}),
        "with_a_further_class": ((box, items), {"kind": "item featured", "heading": "h2"}),
        "in_a_list_of_its_own": (("<ul class=a>{}</ul>", "<ol class=b>{}</ol>"), {"tag": "li"}),
    }
    for name, (boxes, options) in layouts.items():
        for given in ((0, 1, 2), (1, 2, 3), (0, 1), (0,)):
            key = f"a_first_record_{name}_from_{'_'.join(map(str, given))}"
            SITES[key] = lambda b=boxes, g=given, o=options: with_a_lead(*b, g, **o)
    for given in ((0, 1, 2), (0, 1)):
        SITES[f"a_first_record_with_other_tags_from_{len(given)}"] = lambda g=given: _unlike_lead(g)


def _unlike_lead(given):
    def make(n):
        markup = item(n, "article", "hero", "h2") if n % 6 == 0 else item(n, "li")
        return markup, {"title": TITLES[n], "price": PRICES[n]}

    return listing(make, given=given, join=lambda m: f"{m[0]}<ul>{''.join(m[1:])}</ul>")


_leads()


@site
def a_first_record_that_is_shown_twice():
    def make(n):
        return item(n), {"title": TITLES[n], "price": PRICES[n]}

    return listing(make, join=lambda m: f"<div class=pick>{m[0]}</div><div>{''.join(m)}</div>")


@site
def a_first_record_within_a_box_of_the_same_class():
    return with_a_lead('<div class="item">{}</div>', "{}", (0, 1, 2))


@site
def three_examples_that_fill_their_box():
    def make(n):
        return item(n), {"title": TITLES[n], "price": PRICES[n]}

    def join(items):
        return (
            f"<div class=top>{''.join(items[:3])}</div><h2>More</h2><div>{''.join(items[3:])}</div>"
        )

    return listing(make, given=(2, 0, 1), join=join)


@site
def a_sponsored_record_before_the_list_and_related_ones_after_it():
    def make(n):
        return item(n), {"title": TITLES[n], "price": PRICES[n]}

    like = (item(11) + item(10)).replace("$", "$1")
    before, after = f"<div class=sponsored>{item(9)}</div>", f"<h2>Related</h2><div>{like}</div>"
    return listing(make, before + "<div class=rest>{}</div>" + after)


@site
def another_list_before_it_that_has_one_record_on_some_page():
    def make(n):
        return item(n), {"title": TITLES[n], "price": PRICES[n]}

    def join(items):
        others = item(11) if TITLES[0] in items[0] else item(0) + item(1)
        return f"<div class=films>{others}</div><div class=books>{''.join(items)}</div>"

    return listing(make, join=join)


# Rows


@site
def a_header_row_of_bold_cells():
    def make(n):
        return f"<tr><td>{TITLES[n]}<td>{AUTHORS[n]}", {"title": TITLES[n], "by": AUTHORS[n]}

    return listing(make, "<table><tr><td><b>Title</b><td><b>Author</b>{}</table>")


@site
def a_cell_in_other_words_than_the_examples():
    def make(n):
        age = {4: "1 day ago", 8: "yesterday"}.get(n, f"{n + 2} days ago")
        cells = f"<td class=title>{TITLES[n]}<td class=num>{n + 30}<td>{age}<td>{AUTHORS[n]}"
        return f"<tr>{cells}", {"title": TITLES[n], "age": age}

    return listing(make, "<table>{}</table>")


@site
def a_title_that_holds_the_sign_at_which_it_ends():
    def make(n):
        title = TITLES[n] + " - A Novel" * (n % 4 == 3)
        return f"<div class=book><h1>{title} - Oak Books</h1><i>{n}</i></div>", {"title": title}

    return detail(make)


# Values over child tags that vary


def people(n, tag="a", counts=(2, 2, 2, 1, 3, 4)):
    names = [AUTHORS[(n + k) % 12] for k in range(counts[n % 6])]
    return ", ".join(f"<{tag}>{name}</{tag}>" for name in names), ", ".join(names)


def marked(n, tags):
    first, _, rest = f"{TITLES[n]} by {AUTHORS[n]}".partition(" ")
    tag = tags[n % len(tags)]
    words = rest.split(" ")
    middle = f"<{tag}>{words[0]}</{tag}>" if tag else words[0]
    return " ".join([first, middle, *words[1:]]), f"{first} {rest}"


def _runs():
    frames = {
        "between_like_tags": "<span class=k>By</span> {} <span class=year>19{n:02}</span>",
        "between_plain_tags": "<b>By</b> {} <small>19{n:02}</small>",
        "between_labels": "<b>No:</b> {n} <b>By:</b> {} <b>Year:</b> 19{n:02} <b>In:</b> Leeds",
        "after_a_label": "<b>By:</b> {}",
        "before_a_link": "{} <a class=more href=b{n}.html>More on {n}</a>",
        "between_lines": "<b>No. {n}</b><br>{}<br>19{n:02}",
        "before_a_text": "<b>By:</b> {}. <i>Volume {n}</i>, 19{n:02}",
    }
    values = {
        "links": people,
        "spans": lambda n: people(n, "span"),
        "one_link_at_first": lambda n: people(n, counts=(1, 1, 2, 2, 3, 1)),
        "plain_text_at_first": lambda n: marked(n, ["", "", "", "a", "i", "code"]),
        "emphasis_at_first": lambda n: marked(n, ["i", "i", "em", "", "b", "span"]),
    }

    def make(frame, value, n):
        markup, text = value(n)
        return book(n, f"<p class=line>{frame.format(markup, n=n)}</p>", by=text)

    def in_list(made):
        return made[0].replace("h1>", "h3>"), made[1]

    for where, frame in frames.items():
        for what, value in values.items():
            SITES[f"{what}_{where}"] = lambda f=frame, v=value: detail(lambda n: make(f, v, n))
            SITES[f"{what}_{where}_in_a_list"] = lambda f=frame, v=value: listing(
                lambda n: in_list(make(f, v, n))
            )


_runs()
