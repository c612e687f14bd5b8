"""The quick part of fuzzing: valid inputs with a few seeded edits."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.fuzz.groups import TARGETS


@pytest.mark.parametrize(
    "group", [pytest.param(g, marks=[pytest.mark.long] * (g == "nesting")) for g in TARGETS]
)
@settings(max_examples=60)
@given(st.data())
def test_damaged_input_is_read_or_refused_with_a_message(group, data):
    target = TARGETS[group]
    edited = bytearray(data.draw(st.sampled_from(target.seeds())))
    for _ in range(data.draw(st.integers(0, 4))):
        start = data.draw(st.integers(0, len(edited)))
        insertion = data.draw(st.sampled_from(target.words) | st.binary(max_size=3))
        edited[start : start + data.draw(st.sampled_from([0, 1, 5, 10_000]))] = insertion
    with tempfile.TemporaryDirectory() as folder:
        target.check(bytes(edited), Path(folder))
