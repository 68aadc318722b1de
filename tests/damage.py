"""Seeded damage to text files, for property tests of the parsers.

EDGECOUNT_FUZZ_ROUNDS makes those tests run for longer than they do by default.
"""

import os
import random
import re

ROUNDS = int(os.environ.get("EDGECOUNT_FUZZ_ROUNDS", 40))
_TOKEN = re.compile(r'"[^"\n]*"|-?\d+\.?\d*|\w+|\[[^][]*\]|\{[^{}]*\}|\S')
_VALUES = (
    *("", "0", "-1", "0.5", "1e308", "-1e308", "9" * 30, "NaN", "Infinity", "null", "true"),
    *("[]", "{}", "[[]]", "[1]", "[null, 1]", '{"x": 1}', '""', '"nan"', '"1"', '"-5"', '"a b"'),
    *('"../x"', '"\\u0000"', '"\\ud800"', f'"{"n" * 300}"', '"', ",", "\n", "\0", "<", "é"),
)


def damaged(text):
    """Copies in which a token or two are replaced, or which are cut short."""
    rng = random.Random(text)
    for _ in range(ROUNDS):
        copy = text
        for _ in range(rng.choice((1, 1, 2))):
            tokens = list(_TOKEN.finditer(copy))
            # Mostly values, since a broken bracket never gets past the JSON or XML parser.
            weights = [1 if token[0] in ",:[]{}<>=/" else 10 for token in tokens]
            token, other = rng.choices(tokens, weights, k=2)
            copy = copy[: token.start()] + rng.choice((*_VALUES, other[0])) + copy[token.end() :]
        yield copy if rng.random() > 0.05 else text[: rng.randrange(len(text))]
