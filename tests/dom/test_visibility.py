import pytest

from logosdb.dom.tree import parse_html
from logosdb.dom.visibility import visible_text


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<span style='display:none'>000560</span>560", "560"),
        ("<i style='color: red; DISPLAY : None !important'>a</i>b", "b"),
        ("<i style='visibility: hidden'>a</i><i hidden>b</i>c", "c"),
        ("<i style='--display:none; overflow:hidden'>a</i><i hidden=until-found>b</i>", "ab"),
        ("a<br>b<p>c</p><script>d</script><!-- e -->f", "a b c f"),
    ],
)
def test_hidden_text_is_left_out(markup, text):
    assert visible_text(parse_html(f"<div>{markup}</div>").css_first("div")) == text
