import json

import pytest


@pytest.fixture
def examples_file(tmp_path):
    def write(*rows):
        path = tmp_path / "examples.jsonl"
        path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
        return path

    return write
