"""The test vectors, which the C library's tests run too.

A failure here means that the two runtimes no longer agree: see tests/vectors/make.py.
"""

import json

import pytest

from vectors.answers import ANSWERS, FOLDER

CASES = [
    pytest.param(kind, case, id=f"{kind}: {case['name']}")
    for kind in ANSWERS
    for case in json.loads((FOLDER / f"{kind}.json").read_text())["cases"]
]


def within(expected, tolerance):
    if isinstance(expected, dict):
        return {key: within(value, tolerance) for key, value in expected.items()}
    if isinstance(expected, list):
        return [within(value, tolerance) for value in expected]
    if type(expected) not in (int, float):
        return expected
    allowed = tolerance["absolute"] + tolerance["relative"] * abs(expected)
    return pytest.approx(expected, abs=allowed)


@pytest.mark.parametrize(("kind", "case"), CASES)
def test_the_runtime_gives_the_expected_answer(kind, case):
    assert ANSWERS[kind](**case["input"]) == within(case["expected"], case["tolerance"])
