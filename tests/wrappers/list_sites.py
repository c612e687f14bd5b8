"""Ways in which list pages vary. Each function makes one such site."""

from tests.wrappers.detail_sites import GENRES, genres
from tests.wrappers.scenario import AUTHORS, BASE, PRICES, TITLES, listing

SITES = {}


def site(make):
    SITES[make.__name__] = make
    return make


def card(n, kind="card", tag="div", lacking=(4, 9)):
    author = None if n in lacking else AUTHORS[n]
    byline = f'<p class="by">{author}</p>' if author else ""
    markup = (
        f'<{tag} class="{kind}"><h3><a href="b{n}.html">'
        f"{TITLES[n]}</a></h3>{byline}<p>{PRICES[n]}</p></{tag}>"
    )
    return markup, {"title": TITLES[n], "author": author, "price": PRICES[n]}


def in_rows(start, end, width):
    return lambda items: "".join(
        start + "".join(items[k : k + width]) + end for k in range(0, 6, width)
    )


@site
def cards_of_which_some_lack_a_field():
    return listing(card)


@site
def cards_from_one_example():
    return listing(card, given=[1])


@site
def cards_with_an_example_on_each_page():
    return listing(card, given=[0, 6])


@site
def cards_with_an_example_that_lacks_a_field():
    return listing(lambda n: card(n, lacking=(0, 7)))


@site
def cards_with_classes_for_their_state():
    states = ["first odd", "even", "odd", "even featured", "odd", "even last"]
    return listing(lambda n: card(n, states[n % 6], "li"), "<ul>{}</ul>", given=(0, 2))


@site
def cards_in_the_rows_of_a_grid():
    return listing(card, join=in_rows('<div class="row">', "</div>", 3))


@site
def cards_in_a_grid_from_one_example():
    return listing(card, join=in_rows('<div class="row">', "</div>", 2), given=[0])


@site
def cells_of_a_layout_table():
    return listing(
        lambda n: card(n, "", "td"), "<table>{}</table>", join=in_rows("<tr>", "</tr>", 2)
    )


@site
def cards_with_adverts_between():
    advert = '<div class="card sponsored"><h3><a href="x">Buy gold</a></h3><p>$1.00</p></div>'
    banner = '<div class="banner"><p>Free postage</p></div>'
    return listing(
        card, join=lambda items: "".join([*items[:2], advert, *items[2:4], banner, *items[4:]])
    )


@site
def cards_beside_a_side_bar_of_cards():
    side = f'<div class="side"><h2>Best sellers</h2>{card(0)[0]}{card(11)[0]}</div>'
    return listing(card, side + '<div class="results">{}</div>')


@site
def cards_and_pages_of_other_templates():
    others = {
        "about.html": "<h3><a>About us</a></h3><p>We sell books.</p>",
        "book.html": f'<h1>Emma</h1><div class="related">{card(3)[0]}</div>',
    }
    return listing(card, '<div class="results">{}</div>', others=others)


@site
def cards_under_headings():
    def make(n):
        markup, values = card(n)
        heading = f"<h2>{GENRES[n // 3]}</h2>" * (n % 3 == 0)
        return heading + markup, {"genre": GENRES[n // 3], **values}

    return listing(make)


@site
def cards_in_groups_with_an_example_in_each():
    return listing(
        card, join=in_rows("<section><h2>Shelf</h2><div>", "</div></section>", 2), given=(0, 2, 4)
    )


@site
def a_first_card_of_another_kind():
    return listing(lambda n: card(n, *(("lead", "article") if n % 6 == 0 else ("card", "div"))))


def table_row(n):
    author = None if n in (4, 9) else AUTHORS[n]
    markup = f"<tr><td>{TITLES[n]}</td><td>{author or '&nbsp;'}</td><td>{PRICES[n]}</td></tr>"
    return markup, {"title": TITLES[n], "author": author, "price": PRICES[n]}


@site
def table_rows_without_tbody():
    return listing(table_row, "<table><tr><th>Title</th><th>By</th><th>Price</th></tr>{}</table>")


@site
def table_rows_under_a_header_of_plain_cells():
    around = (
        "<table><tr><td>Title</td><td>By</td><td>Price</td>"
        '</tr>{}<tr><td colspan="3">Next page</td></tr></table>'
    )
    return listing(table_row, around, given=[1])


def one_column(given):
    return listing(lambda n: (table_row(n)[0], {"price": PRICES[n]}), "<table>{}</table>", given)


@site
def one_column_of_a_table():
    return one_column((0, 1, 2))


@site
def one_column_from_one_example():
    return one_column([1])


@site
def bare_items():
    return listing(
        lambda n: (f"<li>{TITLES[n]}</li>", {"title": TITLES[n]}), "<ul>{}</ul>", given=[0]
    )


@site
def links_and_their_addresses():
    def make(n):
        markup = f'<a href="books/{n}.html">{TITLES[n]}</a><br>'
        return markup, {"title": TITLES[n], "url": f"{BASE}books/{n}.html"}

    return listing(make, "<p>{}</p>", given=(0, 1))


@site
def items_that_are_one_text():
    def make(n):
        return f"<li>{TITLES[n]} - {PRICES[n]}</li>", {"title": TITLES[n], "price": PRICES[n]}

    return listing(make, "<ul>{}</ul>")


def terms(given):
    def make(n):
        author = None if n in (4, 9) else AUTHORS[n]
        return f"<dt>{TITLES[n]}</dt>" + f"<dd>{author}</dd>" * bool(author), {
            "title": TITLES[n],
            "author": author,
        }

    return listing(make, "<dl>{}</dl>", given)


@site
def terms_and_descriptions():
    return terms((0, 1, 2))


@site
def terms_from_one_example():
    return terms([1])


@site
def terms_with_several_descriptions():
    def make(n):
        values = genres(n, 1 + n % 3)
        return f"<dt>{TITLES[n]}</dt>" + "".join(f"<dd>{v}</dd>" for v in values), {
            "title": TITLES[n],
            "genres": values,
        }

    return listing(make, "<dl>{}</dl>", given=(0, 1))


@site
def pairs_of_rows():
    def make(n):
        markup = (
            f"<tr><td>{n + 1}.</td><td><a>{TITLES[n]}</a></td></tr><tr><td>"
            f"</td><td><small>{AUTHORS[n]}</small> {PRICES[n]}</td></tr>"
        )
        return markup + '<tr><td colspan="2"><hr></td></tr>', {
            "title": TITLES[n],
            "author": AUTHORS[n],
            "price": PRICES[n],
        }

    return listing(make, "<table>{}</table>")


@site
def runs_of_siblings():
    def make(n):
        author = None if n in (4, 9) else AUTHORS[n]
        byline = f'<p class="by">{author}</p>' * bool(author)
        genre = GENRES[n // 4]
        markup = f"<small>{genre}</small><h3>{TITLES[n]}</h3>{byline}{PRICES[n]}<hr>"
        return markup, {"genre": genre, "title": TITLES[n], "author": author, "price": PRICES[n]}

    return listing(make, "<h1>Results</h1>{}")


def marked(n):
    word = "<b>sea</b>" if n in (1, 3, 4, 8) else "sea"
    return f"A tale of the {word} in {n + 2} parts", f"A tale of the sea in {n + 2} parts"


@site
def highlighted_terms():
    def make(n):
        title = f'<span class="x1">{TITLES[n][:3]}</span>{TITLES[n][3:]}' if n > 4 else TITLES[n]
        markup = f"<li><h3><a>{title}</a></h3><p>{marked(n)[0]}</p></li>"
        return markup, {"title": TITLES[n], "text": marked(n)[1]}

    return listing(make, "<ol>{}</ol>", given=(0, 2))


def snippets(layout, given):
    def make(n):
        markup = layout.format(TITLES[n], marked(n)[0], f"example.org/{n}")
        return markup, {"title": TITLES[n], "text": marked(n)[1], "where": f"example.org/{n}"}

    return listing(make, "<ol>{}</ol>", given)


@site
def highlighted_terms_in_a_line():
    return snippets("<li><a>{}</a><br>{}<br>{}</li>", (0, 1, 2))


@site
def highlighted_terms_in_a_line_but_not_in_the_examples():
    return snippets("<li><a>{}</a><br>{}<br>{}</li>", (0, 2))


@site
def highlighted_terms_in_bare_text():
    return snippets("<li><h3>{}</h3>{}<cite>{}</cite></li>", (0, 1, 2))


@site
def values_that_repeat_from_record_to_record():
    def make(n):
        genre, day = GENRES[n // 5], f"May {1 + n // 2}"
        markup = f"<li><h3>{TITLES[n]}</h3><span>{genre}</span> <span>{day}</span></li>"
        return markup, {"genre": genre, "day": day}

    filters = "".join(f"<li><span>{name}</span></li>" for name in GENRES)
    return listing(make, f"<ul>{filters}</ul><ol>{{}}</ol>")


@site
def many_values_in_a_record():
    def make(n):
        values = genres(n, (1, 1, 1, 3, 0, 2)[n % 6])
        tags = "".join(f'<a class="tag">{value}</a>' for value in values)
        return f"<div><h3><a>{TITLES[n]}</a></h3>{tags}</div>", {
            "title": TITLES[n],
            "genres": values or None,
        }

    return listing(make)


@site
def labelled_parts_that_shift():
    def make(n):
        parts = {"Pages": str(200 + n), "Year": str(1810 + n)}
        parts = {k: v for k, v in parts.items() if (n, k) not in ((4, "Pages"), (7, "Year"))}
        spans = "".join(f"<span>{name}: <b>{value}</b></span>" for name, value in parts.items())
        return f"<div><h3>{TITLES[n]}</h3>{spans}</div>", {
            "title": TITLES[n],
            "pages": parts.get("Pages"),
            "year": parts.get("Year"),
        }

    return listing(make)


@site
def unlabelled_parts_that_shift():
    def make(n):
        author = None if n in (4, 9) else AUTHORS[n]
        parts = "".join(f"<li>{part}</li>" for part in (author, f"{n + 1} May 2016") if part)
        return f"<div><h3>{TITLES[n]}</h3><ul>{parts}</ul></div>", {
            "author": author,
            "day": f"{n + 1} May 2016",
        }

    return listing(make)


@site
def a_picture_that_some_records_lack():
    def make(n):
        text = f"<h3>{TITLES[n]}</h3><p>{AUTHORS[n]}</p>"
        inner = f'<div class="pic"><img src="{n}.png"></div><div class="text">{text}</div>'
        return f'<li class="hit">{text if n in (4, 7) else inner}</li>', {
            "title": TITLES[n],
            "author": AUTHORS[n],
        }

    return listing(make, "<ul>{}</ul>")


@site
def an_example_whose_values_another_has_too():
    def make(n):
        title = None if n in (1, 8) else TITLES[n]
        heading = f"<h3>{title}</h3>" * bool(title)
        return f"<li>{heading}<p>{GENRES[n // 4]}</p></li>", {
            "title": title,
            "genre": GENRES[n // 4],
        }

    return listing(make, "<ul>{}</ul>")


@site
def records_of_several_kinds():
    def make(n):
        kind = "story" if n % 6 < 3 else ("video", "gallery")[n % 2]
        media = '<div class="thumb"><a><img src="i.png"></a><span>2:10</span></div>' * (n % 6 > 2)
        text = f'<h3 class="{kind}-title"><a>{TITLES[n]}</a></h3><span>{n + 1} May 2016</span>'
        values = {"title": TITLES[n], "day": f"{n + 1} May 2016"}
        return f'<div class="{kind}">{media}{text}</div>', values

    return listing(make, '<div id="results">{}</div>')


@site
def records_that_hold_records():
    def make(n):
        replies = "<ul><li><a>Read more</a><p>More from this shelf</p></li></ul>" * (n % 3 == 1)
        markup = f"<li><a>{TITLES[n]}</a><p>{AUTHORS[n]}</p>{replies}</li>"
        return markup, {"title": TITLES[n], "author": AUTHORS[n]}

    return listing(make, "<ul>{}</ul>")


@site
def each_value_twice_for_two_screen_sizes():
    def make(n):
        markup, values = card(n, lacking=())
        return (
            f'<li><div class="wide">{markup}</div><div class="narrow">{markup}</div></li>',
            values,
        )

    return listing(make, "<ul>{}</ul>")


@site
def one_table_for_each_record():
    def make(n):
        rows = f"<tr><td><b>{TITLES[n]}</b></td></tr><tr><td>{AUTHORS[n]}</td></tr>"
        return f"<table>{rows}</table><br>", {"title": TITLES[n], "author": AUTHORS[n]}

    return listing(make, "<h1>Results</h1>{}")


@site
def a_pager_among_the_items():
    pager = '<li class="pager"><a>1</a> <a>2</a></li><li><h3>No luck?</h3></li>'
    return listing(lambda n: card(n, "", "li"), f"<ul>{{}}{pager}</ul>")


@site
def a_container_named_after_the_search():
    scenario = listing(card, '<div id="q-sea"><ol class="sea">{}</ol></div>')
    scenario.pages["list2.html"] = scenario.pages["list2.html"].replace("sea", "moor")
    return scenario


@site
def a_price_that_is_sometimes_a_word():
    def make(n):
        price = "Free" if n in (4, 7) else PRICES[n]
        markup = f"<div><h3>{TITLES[n]}</h3><p>{price}</p><p>Postage <b>$1.50</b></p></div>"
        return markup, {"title": TITLES[n], "price": price}

    return listing(make)


@site
def the_second_of_two_bare_tags():
    def make(n):
        tags = f"<footer><dl><dd><span>Books</span><span>{GENRES[n % 7]}</span></dd></dl></footer>"
        return f"<li><div><div><h3>{TITLES[n]}</h3>{tags}</div></div></li>", {
            "genre": GENRES[n % 7]
        }

    return listing(make, "<ol>{}</ol>")


@site
def fields_in_one_of_several_like_rows_of_a_record():
    def make(n):
        row = '<div class="line"><span>{}</span> <span>{}</span></div>'
        rows = row.format("In stock", "Hardback") * (n % 2) + row.format(AUTHORS[n], PRICES[n])
        rows += row.format("Like", "Share")
        markup = f"<li><h3>{TITLES[n]}</h3><p>{marked(n)[1] * 3}</p><div>{rows}</div></li>"
        return markup, {"author": AUTHORS[n], "price": PRICES[n]}

    return listing(make, "<ol>{}</ol>")


@site
def bare_items_in_groups():
    def make(n):
        return f"<li>{TITLES[n]}</li>", {"title": TITLES[n]}

    return listing(make, join=in_rows("<div><h2>A</h2><ul>", "</ul></div>", 3), given=(0, 4))


@site
def lines_of_text():
    return listing(lambda n: (TITLES[n], {"title": TITLES[n]}), "<p>{}</p>", join="<br>".join)


@site
def examples_that_all_begin_with_the_search_term():
    def make(n):
        title = f"Sea Tales: {TITLES[n]}" if n < 3 else TITLES[n]
        markup = f"<li><div><a>{title}</a></div><div><a>{AUTHORS[n]}</a></div></li>"
        return markup, {"title": title, "author": AUTHORS[n]}

    return listing(make, "<ol>{}</ol>")


@site
def a_text_after_a_text_with_the_same_comma():
    def make(n):
        values = {"author": AUTHORS[n], "title": TITLES[n], "genre": GENRES[n % 7]}
        return "<li>{author}, <em>{title}</em>, {genre}</li>".format(**values), values

    return listing(make, "<ul>{}</ul>")


@site
def a_text_after_each_bold_name():
    def make(n):
        author = None if n == 4 else AUTHORS[n]
        return f"<b>{TITLES[n]}</b> {author or ''}<br>", {"title": TITLES[n], "author": author}

    return listing(make, '<div class="shelf">{}</div>', given=[0])


@site
def lines_of_text_from_one_example():
    def make(n):
        return f"{AUTHORS[n]} ({TITLES[n]})<br>", {"author": AUTHORS[n], "title": TITLES[n]}

    return listing(make, '<div class="shelf">{}</div>', given=[0])


@site
def plain_items_and_other_pages_with_plain_items():
    def make(n):
        return f"<li>{AUTHORS[n]} ({TITLES[n]})</li>", {"author": AUTHORS[n], "title": TITLES[n]}

    hotels = "<h1>Hotels</h1><ul><li>The Crown (4 stars)</li><li>The Swan (3 stars)</li></ul>"
    return listing(make, "<h1>Authors</h1><ul>{}</ul>", others={"hotels.html": hotels})
