import pytest

from logosdb.store.store import Store


@pytest.mark.parametrize(("private", "mode"), [(True, 0o600), (False, 0o664)])
def test_a_save_keeps_the_mode_unless_the_file_is_to_be_private(tmp_path, private, mode):
    path = tmp_path / "a.db"
    path.touch()
    path.chmod(0o664)
    store = Store(path)
    with store.writing(create=True):
        if private:
            store.engine.keep_private()
    assert path.stat().st_size
    assert path.stat().st_mode & 0o777 == mode
    assert not list(tmp_path.glob("*.tmp.*"))
