"""Small random pages, in which the same few tags, names and texts recur."""

from hypothesis import strategies as st

_TEXTS = ["Price:", "Price", " 12 ", "a, b", 'it\'s "so"', "\n", "\xa0", "é 3", "<!-- -->", "<br>"]
_EXTRAS = ['<img src="i.png">', '<img src="data:," data-src="j.png">', "<script>Price:</script>"]
_ATTRIBUTES = ["", "", ' class="a"', ' class="a  b"', ' class="t_x7Qp2"', ' id="i"', ' href="/x/1"']
_ATTRIBUTES += [" hidden", ' style="top:0; DISPLAY : none"', ' src="a" data-src="b"']


def _element(children):
    return st.builds(
        lambda tag, attributes, inner: f"<{tag}{attributes}>{''.join(inner)}</{tag}>",
        st.sampled_from(["div", "div", "span", "b", "o:p"]),
        st.sampled_from(_ATTRIBUTES),
        st.lists(children, min_size=1, max_size=4),
    )


_nodes = st.recursive(st.sampled_from(_TEXTS + _EXTRAS), _element, max_leaves=8)
pages = st.lists(_element(_nodes), min_size=2, max_size=4).map(
    lambda parts: "<!doctype html><body>" + "".join(parts + parts[:2])
)
