"""Ways in which sites with one record on a page vary. Each function makes one such site."""

import random

from tests.wrappers.scenario import AUTHORS, BASE, PRICES, TITLES, detail

SITES = {}
GENRES = ["Drama", "Comedy", "Romance", "Horror", "Adventure", "History", "Satire"]


def site(make):
    SITES[make.__name__] = make
    return make


def book(n, middle):
    return f'<div class="book"><h1>{TITLES[n]}</h1>{middle}<p class="blurb">A novel.</p></div>'


def genres(n, count):
    return [GENRES[(n + k) % len(GENRES)] for k in range(count)]


def facts(n):
    return {"Pages": str(200 + 17 * n), "Year": str(1810 + 7 * n), "Weight": str(310 + 13 * n)}


def labelled_rows(row, around, given=(0, 1, 2)):
    """Rows in one order on the example pages, and shuffled or missing on the others."""

    def make(n):
        rows = list(facts(n).items())
        if n > 2:
            random.Random(n).shuffle(rows)
        if n in (5, 8):
            rows = [("Chapters", "31") if name == "Year" else (name, v) for name, v in rows]
        if n == 9:
            rows = [(name, value) for name, value in rows if name != "Pages"]
        markup = around.format("".join(row.format(*pair) for pair in rows))
        return book(n, markup), {"pages": dict(rows).get("Pages"), "year": dict(rows).get("Year")}

    return detail(make, given)


@site
def rows_of_plain_cells():
    return labelled_rows("<tr><td>{}</td><td>{}</td></tr>", "<table>{}</table>")


@site
def rows_of_plain_cells_from_one_example():
    return labelled_rows("<tr><td>{}</td><td>{}</td></tr>", "<table>{}</table>", given=[0])


@site
def rows_with_spacer_cells():
    row = "<tr><td><font>{}:</font></td><td>&nbsp;</td><td><font>{}</font></td></tr>"
    return labelled_rows(row, "<table>{}</table>")


@site
def rows_with_a_colon_cell():
    return labelled_rows("<tr><td>{}</td><td>:</td><td>{}</td></tr>", "<table>{}</table>")


@site
def rows_of_terms():
    return labelled_rows("<dt>{}</dt><dd>{}</dd>", "<dl>{}</dl>", given=[1])


@site
def rows_between_breaks():
    return labelled_rows("<b>{}:</b> {}<br>", "<p>{}</p>")


@site
def rows_with_the_colon_outside_the_label():
    return labelled_rows("<b>{}</b>: <span>{}</span><br>", "<p>{}</p>")


@site
def rows_with_the_label_in_the_text():
    return labelled_rows("<li>{}: {}</li>", "<ul>{}</ul>", given=[0])


@site
def rows_in_one_text():
    return labelled_rows("{}: {} | ", "<p>{}</p>")


@site
def rows_with_the_label_behind():
    return labelled_rows("<li><b>{1}</b> <span>{0}</span></li>", "<ul>{}</ul>")


@site
def rows_with_an_icon_for_a_label():
    return labelled_rows('<li><i class="icon icon-{}"></i> {}</li>', "<ul>{}</ul>")


@site
def rows_with_an_image_for_a_label():
    return labelled_rows('<tr><td><img src="/i/{}.gif"></td><td>{}</td></tr>', "<table>{}</table>")


@site
def columns_under_headers():
    def make(n):
        head, cells = (
            "".join(f"<td>{x}</td>" for x in xs) for xs in zip(*facts(n).items(), strict=True)
        )
        return book(n, f"<table><tr>{head}</tr><tr>{cells}</tr></table>"), {
            "year": facts(n)["Year"]
        }

    return detail(make)


@site
def unlabelled_lines_that_shift():
    def make(n):
        phone, town = f"(555) 01{n:02}-{1200 + n}", f"Town{chr(97 + n)}, NY {10010 + n}"
        lines = [f"{n + 3} Main St", *["Second floor"] * (n in (4, 7, 8)), town, phone]
        return book(n, f"<p>{'<br>'.join(lines)}</p>"), {"town": town, "phone": phone}

    return detail(make)


@site
def an_optional_block_before_the_value():
    def make(n):
        notice = "<div><span>Last copies</span></div>" * (n in (4, 6, 9))
        return book(n, f"{notice}<div><span>{PRICES[n]}</span></div>"), {"price": PRICES[n]}

    return detail(make)


@site
def a_value_that_the_menu_has_too():
    def make(n):
        genre = "Drama" if n < 3 else GENRES[n % 7]
        menu = "".join(f'<a class="genre" href="/g/{name}">{name}</a>' for name in GENRES)
        return f"<div>{menu}</div>" + book(n, f"<p><i>{genre}</i></p>"), {"genre": genre}

    return detail(make)


@site
def a_label_that_is_another_value():
    def make(n):
        author = AUTHORS[n if n > 2 else 0]
        markup = f"<p><b>{author}</b></p><p>{1810 + n}</p>"
        return book(n, markup), {"year": str(1810 + n)}

    return detail(make)


@site
def a_list_price_that_equals_the_price_in_the_examples():
    def make(n):
        listed = PRICES[n] if n == 0 else f"$9{n}.00"
        markup = f"<p>List price: <b>{listed}</b></p><p>Our price: <b>{PRICES[n]}</b></p>"
        return book(n, markup), {"price": PRICES[n]}

    return detail(make)


@site
def a_sale_layout_with_an_example_of_each():
    def make(n):
        if n % 4 == 1:
            markup = f"<table><tr><td><s>$99.00</s></td><td>{PRICES[n]}</td></tr></table>"
        else:
            markup = f'<span class="price">{PRICES[n]}</span>' if n != 7 else "<em>Ask us</em>"
        return book(n, markup), {"title": TITLES[n], "price": PRICES[n] if n != 7 else None}

    return detail(make, given=(0, 1))


@site
def a_label_that_changes():
    def make(n):
        label = "Sale:" if n in (4, 9) else "Price:"
        rows = f'<tr><td>{label}</td><td><b class="large">{PRICES[n]}</b></td></tr>'
        rows += "<tr><td>Postage:</td><td><b>$1.00</b></td></tr>"
        return book(n, f"<table>{rows}</table>"), {"price": PRICES[n]}

    return detail(make)


@site
def a_value_that_is_sometimes_no_link():
    def make(n):
        author = AUTHORS[n] if n in (5, 6) else f'<a href="/by/{n}">{AUTHORS[n]}</a>'
        rows = (
            f"<tr><th>Author</th><td>{author}</td></tr><tr><th>Shop</th><td><a>Here</a></td></tr>"
        )
        return book(n, f"<table>{rows}</table>"), {"author": AUTHORS[n]}

    return detail(make)


@site
def a_value_that_is_sometimes_no_link_after_a_label():
    def make(n):
        author = AUTHORS[n] if n in (5, 6) else f'<a href="/by/{n}">{AUTHORS[n]}</a>'
        markup = f'<p><b>Author:</b> {author}<br><b>Shop:</b> <a href="/shop">Here</a></p>'
        return book(n, markup), {"author": AUTHORS[n]}

    return detail(make)


@site
def a_value_that_is_sometimes_a_link_after_a_label():
    def make(n):
        author = f'<a href="/by/{n}">{AUTHORS[n]}</a>' if n in (5, 6) else AUTHORS[n]
        return book(n, f"<p><b>Author:</b> {author}<br><b>Shop:</b> Here</p>"), {
            "author": AUTHORS[n]
        }

    return detail(make)


@site
def a_badge_beside_the_value():
    def make(n):
        badge = ' <span class="badge">New</span>' * (n in (4, 5))
        return f'<div class="book"><h1>{TITLES[n]}{badge}</h1></div>', {"title": TITLES[n]}

    return detail(make)


def series(row, item, separator, counts=(1, 1, 1, 3, 2, 1, 4, 1, 2, 1, 1, 2)):
    def make(n):
        values = genres(n, counts[n])
        label = "Genres" if len(values) > 1 else "Genre"
        own = row.format(label, separator.join(item.format(value) for value in values))
        rows = [
            row.format("Author", item.format(AUTHORS[n])),
            own,
            row.format("Shelf", item.format("Top")),
        ]
        return book(n, f"<div>{''.join(rows)}</div>"), {"genres": values}

    return detail(make)


@site
def many_links_in_a_row_of_their_own():
    return series("<div><h4>{}:</h4> {}</div>", '<a href="/x">{}</a>', ", ")


@site
def many_links_between_breaks():
    return series("<b>{}:</b> {}<br>", '<a href="/x">{}</a>', " | ")


@site
def many_descriptions_of_a_term():
    return series("<dt>{}</dt>{}", "<dd><span>{}</span></dd>", "")


@site
def many_items_of_a_list():
    return series("<h3>{}</h3><ul>{}</ul>", "<li><a>{}</a></li>", "")


@site
def many_lines_of_a_cell():
    return series("<table><tr><td>{}:</td><td>{}</td></tr></table>", "{}", "<br>")


@site
def many_values_in_one_text():
    return series("<p><b>{}:</b> {}</p>", "{}", ", ", counts=(2, 1, 3, 1, 2, 4, 1, 1, 2, 3, 1, 1))


@site
def many_values_from_two_places():
    def make(n):
        maker = "Canon" if n < 3 else ("Nikon", "Sony")[n % 2]
        rows = {"Brand": maker, "Colour": "Red", "Maker": f"{maker}, Inc"}
        cells = "".join(f'<tr><td>{k}</td><td class="v">{v}</td></tr>' for k, v in rows.items())
        return book(n, f"<table>{cells}</table>"), {"maker": [maker, f"{maker}, Inc"]}

    return detail(make)


@site
def a_value_over_child_tags():
    def make(n):
        return book(n, f"<p>{12 + n}<sup>.50</sup> EUR</p>"), {"price": f"{12 + n}.50 EUR"}

    return detail(make, given=[0])


@site
def a_part_of_a_text():
    def make(n):
        state = ("(new)", "(used)", "")[n % 3]
        return book(n, f"<p>Item no. {4711 + n} {state}</p>"), {"item": str(4711 + n)}

    return detail(make, given=[0])


@site
def parts_of_one_text():
    def make(n):
        markup = f'<p class="by">by {AUTHORS[n]} ({1810 + n}), {200 + n} pages</p>'
        return book(n, markup), {"author": AUTHORS[n], "year": str(1810 + n), "pages": str(200 + n)}

    return detail(make, given=[0])


@site
def the_last_part_of_a_trail():
    def make(n):
        trail = " / ".join(["Books", *genres(n, 1 + n % 3), AUTHORS[n]])
        return book(n, f'<p class="shelf">{trail}</p>'), {"author": AUTHORS[n]}

    return detail(make)


@site
def attributes():
    def make(n):
        markup = (
            f'<img class="cover" src="../covers/{n}.jpg">'
            f'<a href="buy?item={n}&amp;via=page">Buy</a>'
            f'<span class="stars" data-rating="{n / 4 + 1.01:.2f}"></span>'
        )
        values = {"cover": f"{BASE}covers/{n}.jpg", "buy": f"buy?item={n}&via=page"}
        return book(n, markup), values | {"rating": f"{n / 4 + 1.01:.2f}"}

    return detail(make, given=[1])


@site
def classes_with_a_hash():
    def make(n):
        suffix = "x7Qp2" if n < 6 else "b9Lk4"
        cells = [
            f'<div class="author_{suffix}">{AUTHORS[n]}</div>',
            f'<div class="title_{suffix}">{TITLES[n]}</div>',
        ]
        return f"<div>{''.join(cells[:: 1 if n < 6 else -1])}</div>", {"title": TITLES[n]}

    return detail(make, given=[0])


@site
def pages_of_other_templates():
    cards = "".join(
        f'<li><h2>{TITLES[n]}</h2><span class="price">{PRICES[n]}</span></li>' for n in range(4)
    )
    others = {
        "about.html": "<h1>About us</h1><p>We sell books.</p>",
        "all.html": f'<h1>All books</h1><ul class="books">{cards}</ul>',
        "basket.html": '<h1>Your basket</h1><p>Total: <span class="price">$0.00</span></p>',
        "empty.html": "",
    }

    def make(n):
        price = f'<span class="price">{PRICES[n]}</span>' * (n != 6)
        return book(n, price), {"title": TITLES[n], "price": PRICES[n] if n != 6 else None}

    return detail(make, given=[0], others=others)


@site
def other_templates_with_no_container():
    def make(n):
        markup = (
            f'<h1>{TITLES[n]}</h1><p class="author">'
            f'{AUTHORS[n]}</p><p class="price">{PRICES[n]}</p>'
        )
        return markup, {"title": TITLES[n], "price": PRICES[n]}

    return detail(make, others={"about.html": "<h1>About us</h1><p>We sell books.</p>"})


@site
def one_field_and_other_templates():
    others = {"about.html": '<div class="story"><h1>About us</h1><p>We sell books.</p></div>'}
    return detail(lambda n: (book(n, ""), {"title": TITLES[n]}), given=[0], others=others)


@site
def related_books_with_the_same_markup():
    def make(n):
        own = f'<span class="price">{PRICES[n]}</span>' * (n != 5)
        related = '<div class="more"><div><h2>Kim</h2><span class="price">$1.00</span></div></div>'
        body = related + book(n, own) if n % 2 else book(n, own) + related
        return body, {"title": TITLES[n], "price": PRICES[n] if n != 5 else None}

    return detail(make, given=[0])


@site
def an_example_that_lacks_the_field():
    def make(n):
        state, price = ("gone", None) if n % 4 == 1 else ("", PRICES[n])
        markup = f'<span class="price {state}">{price or "$0.00"}</span>'
        return book(n, markup), {"title": TITLES[n], "price": price}

    return detail(make)


@site
def odd_names_and_quotes():
    def make(n):
        label = '<b>It\'s "called":</b>'
        markup = f"<fb:like><o:p>{label}<!-- --> x<!-- --><o:p>{AUTHORS[n]}</o:p></o:p></fb:like>"
        chart = f'<svg viewBox="0 0 9 9"><title>Sales</title><text>{n + 100} sold</text></svg>'
        return book(n, markup + chart), {"author": AUTHORS[n], "sold": f"{n + 100} sold"}

    return detail(make)


@site
def a_second_value_that_few_pages_have():
    def make(n):
        translator = AUTHORS[11 - n] if n in (1, 5, 6) else None
        rows = {"Author": AUTHORS[n], "Translator": translator, "Printer": f"Press {n}"}
        markup = "".join(f"<p><b>{key}:</b> {value}</p>" for key, value in rows.items() if value)
        return book(n, markup), {"people": [AUTHORS[n], *[translator] * bool(translator)]}

    return detail(make)


@site
def two_templates_with_an_example_of_one():
    def make(n):
        values = {"title": TITLES[n], "author": AUTHORS[n], "price": PRICES[n]}
        facts = f"<b>Author:</b> <i>{AUTHORS[n]}</i><br><b>Price:</b> <i>{PRICES[n]}</i>"
        if n % 4 == 3:
            return f"<table><tr><td><h1>{TITLES[n]}</h1><td>{facts}</table>", values
        return book(n, f"<p>{facts}</p>"), values

    return detail(make)


@site
def a_container_named_after_its_page():
    def make(n):
        genre = "drama" if n < 3 else GENRES[n % 7].lower()
        markup = (
            f'<div id="{genre}" class="{genre}-page"><h1>{TITLES[n]}</h1><p>{PRICES[n]}</p></div>'
        )
        return markup, {"title": TITLES[n], "price": PRICES[n]}

    return detail(make)


@site
def a_value_with_its_label_as_the_user_wants_it():
    def make(n):
        rows = [f"{key}: {value}" for key, value in facts(n).items() if (n, key) != (6, "Year")]
        rows = rows[::-1] if n % 4 == 3 else rows
        year = next((row for row in rows if row.startswith("Year")), None)
        return book(n, f"<p>{'<br>'.join(rows)}</p>"), {"title": TITLES[n], "year": year}

    return detail(make)


@site
def a_value_in_other_markup_after_the_same_label():
    def make(n):
        value = ("<span>{}</span>", "<font><b>{}</b></font>", "{}")[max(n % 6 - 3, 0)]
        cells = f"<td>Price:</td><td>{value.format(PRICES[n])}</td>"
        markup = f"<table><tr><td>Code:</td><td><span>{n}</span></td></tr><tr>{cells}</tr></table>"
        return book(n, markup), {"price": PRICES[n]}

    return detail(make)


@site
def an_empty_cell_after_the_label():
    def make(n):
        author = None if n in (4, 7) else AUTHORS[n]
        markup = f"<p><b>Author</b> {author or ''}<br><b>Printer</b> Press {n}</p>"
        return book(n, markup), {"title": TITLES[n], "author": author}

    return detail(make)


@site
def a_heading_that_is_one_of_several():
    def make(n):
        extra = "<h2>Offer</h2>" * (n in (5, 8))
        markup = f"<div>{extra}</div><div><h2>{TITLES[n]}</h2><p>Text</p><h2>Reviews</h2></div>"
        return markup, {"title": TITLES[n]}

    return detail(make)


@site
def a_layout_in_which_only_the_title_tag_is_the_same():
    def make(n):
        name = f"<font>{TITLES[n]}</font>" if n in (4, 9) else f'<h2 class="name">{TITLES[n]}</h2>'
        markup = f'<div class="book">{name}<p class="by">{AUTHORS[n]}</p><ul></ul></div>'
        return markup, {"title": TITLES[n], "author": AUTHORS[n]}

    scenario = detail(make)
    for record in scenario.records:
        page = scenario.pages[record["page"]]
        scenario.pages[record["page"]] = page.replace("Shop", f"{record['title']} | Shop", 1)
    return scenario


@site
def a_time_that_looks_like_a_label():
    def make(n):
        time = f"at {10 + n // 3}:{10 + n} today"
        return book(n, f"<p><span>{time}</span></p>"), {"time": time}

    return detail(make)


@site
def examples_that_are_all_by_one_author():
    def make(n):
        author = AUTHORS[n if n > 2 else 0]
        link = f'<a href="/{author.replace(" ", "-")}/">{author}</a>'
        return book(n, f'<p>{link} <a href="/all/">(see all)</a></p>'), {"author": author}

    return detail(make)


@site
def a_class_for_the_state_of_the_value():
    def make(n):
        state, words = ("out", "Sold out") if n > 5 else ("in", "In stock")
        return book(n, f'<p class="stock {state}">{words}</p>'), {"stock": words}

    return detail(make)


@site
def a_text_that_is_one_paragraph_in_the_examples():
    def make(n):
        parts = [f"Part {k} of {TITLES[n]}." for k in range(1 if n < 3 else 3)]
        markup = "".join(f"<p>{part}</p>" for part in parts)
        return book(n, f'<div class="about">{markup}</div>'), {"text": " ".join(parts)}

    return detail(make)


@site
def posts_and_pages_of_their_teasers():
    def post(n, kind):
        return f'<div class="node {kind}"><div class="by"><a>{AUTHORS[n]}</a></div></div>'

    def make(n):
        markup = f'<h1 class="title">{TITLES[n]}</h1>{post(n, "node-page")}'
        return markup, {"title": TITLES[n], "author": AUTHORS[n]}

    teasers = "".join(post(n, "node-teaser") for n in range(3))
    return detail(
        make, others={f"tag-{t}.html": f'<h1 class="title">{t}</h1>{teasers}' for t in "ab"}
    )


@site
def plain_pages_beside_an_about_page():
    def make(n):
        return f"<h1>{TITLES[n]}</h1><p>{n + 4}.50 EUR</p>", {"price": f"{n + 4}.50 EUR"}

    return detail(make, others={"about.html": "<h1>About us</h1><p>Books since 1990.</p>"})
