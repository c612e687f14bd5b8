import pytest

from logosdb.privacy import has_server_code, is_hidden


@pytest.mark.parametrize("path", [".draft.html", ".git/a.html", "a/.b/c", ".well-known/.a"])
def test_hidden_paths(path):
    assert is_hidden(path)


@pytest.mark.parametrize("path", ["a.html", "../a/./b", ".well-known/a.html", "a.php?p=/.b", ""])
def test_paths_that_are_not_hidden(path):
    assert not is_hidden(path)


@pytest.mark.parametrize(
    ("path", "body", "expected"),
    [
        ("config.php", "<?php $password = 'x'; ?>", True),
        ("config.PHP", "<pre><? echo $password ?></pre>", True),
        ("a.asp", "<% password = 1 %>", True),
        ("a.jsp", "<%= password %>", True),
        ("a.aspx", '<script language="C#" runat="server">int a;</script>', True),
        ("a.html", "<script>key = '<?php echo $key ?>'</script>", True),
        ("a.html", '<%@ page import="java.sql.*" %>', True),
        ("a.php?page=2", '<?xml version="1.0"?><p>&lt;?php echo 1 ?&gt;', False),
        ("a.aspx", '<script type="text/template"><%= name %></script>', False),
        ("a.html", "<script>t = '<%= name %>'</script>", False),
        ("a.html", "<textarea><?php echo 1 ?></textarea>", False),
    ],
)
def test_server_code(path, body, expected):
    assert has_server_code(path, f"<!doctype html>{body}".encode()) is expected
