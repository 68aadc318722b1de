"""Seeded damage to files, for tests of the parsers."""

import re

_TOKEN = re.compile(rb'"[^"\n]*"|-?\d+\.?\d*|\w+|\[[^][]*\]|\{[^{}]*\}|\S')
_VALUES = (
    *("", "0", "-1", "0.5", "1e308", "-1e308", "9" * 30, "NaN", "Infinity", "null", "true"),
    *("[]", "{}", "[[]]", "[1]", "[null, 1]", '{"x": 1}', '""', '"nan"', '"1"', '"-5"', '"a b"'),
    *('"../x"', '"\\u0000"', '"\\ud800"', f'"{"n" * 300}"', '"', ",", "\n", "\0", "<", "é"),
    *("1e-320", "9" * 5000, "[" * 3000, "²", "1e9", "99", '"a\\nb"'),
)
_WORDS = (b"\0", b"\1", b"\xff", b"\x80", b"\0" * 4, b"\xff" * 4, b"\xff\xff\xff\x7f", b"\0\0\1\0")
_HEADER = 300  # bytes at each end, where binary formats keep what we parse


def damage(data, rng):
    """A copy with a change or two: to its tokens if it is text, and seldom to its length."""
    change = _change_bytes if b"\0\0" in data or rng.random() < 0.05 else _change_token
    for _ in range(rng.choice((1, 1, 2))):
        data = change(data, rng) if data.strip() else data
    start, stop = sorted(rng.randint(0, len(data)) for _ in range(2))
    return rng.choices([data, data[:stop], data[:stop] + data[start:]], [18, 1, 1])[0]


def _change_token(text, rng):
    tokens = list(_TOKEN.finditer(text))
    # Mostly values, since a broken bracket never gets past the JSON or XML parser.
    weights = [1 if token[0] in b",:[]{}<>=/" else 10 for token in tokens]
    token, other = rng.choices(tokens, weights, k=2)
    value = other[0] if rng.random() < 0.2 else rng.choice(_VALUES).encode()
    return text[: token.start()] + value + text[token.end() :]


def _change_bytes(data, rng):
    near = rng.randrange(min(len(data), _HEADER))
    at = rng.choice([near, len(data) - 1 - near, rng.randrange(len(data))])
    word = rng.choice([rng.choice(_WORDS), rng.randbytes(1)])
    return data[:at] + word + data[at + len(word) :]
