"""Whole numbers that English prose spells out, as in "Thirty patients were enrolled"."""

import re

SMALL = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen"),
    *("eighteen", "nineteen"),
)
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
WORTH = {"a": 1} | dict(zip((*SMALL, *TENS), (*range(20), *range(20, 100, 10)), strict=True))
DIGIT = "|".join(SMALL[1:10])
SCALE = "million|billion|trillion"
# Beside a number these make another of it, such as a fraction or an ordinal.
ALTERING = (
    "minus|negative|point|dozen|half|halves|quarters?|first|second|thirds?"
    r"|(?:four|fif|six|seven|eigh|nin|ten|hundred|thousand)ths?"
)

WORD = "|".join([*SMALL, *TENS, "hundred", "thousand", SCALE, ALTERING])
GAP = r"(?:(?<=thousand),)?[\s‐‑-]{1,3}(?:and\s)?"
# Each run of such words is taken whole, so that no part of it is read as a number of its own.
RUN = re.compile(rf"\b(?:a\s)?(?:{WORD})\b(?:{GAP}(?:a\s)?(?:{WORD})\b)*+", re.IGNORECASE)

TO_99 = rf"(?:(?:{'|'.join(TENS)})(?: (?:{DIGIT}))?|{'|'.join(SMALL)})"
TO_999 = rf"(?:(?:a|{DIGIT}) hundred(?:(?: and)? {TO_99})?|{TO_99})"
WHOLE = re.compile(
    rf"(?P<count>(?:a|{TO_999}) thousand(?:(?: and)? {TO_999})?|{TO_999})(?P<scale> (?:{SCALE}))?"
)


def in_figures(prose: str) -> str:
    """The prose with its spelt numbers as figures. What is in any doubt stays in words."""
    return RUN.sub(_run_in_figures, prose)


def _run_in_figures(run: re.Match[str]) -> str:
    words = " ".join(re.findall("[a-z]+", run[0].lower()))
    # "A three-arm trial" has no count of one, and "one" alone is most often a pronoun.
    words = re.sub("^a (?!hundred|thousand)", "", words)
    for parts in ([words], words.split(" and ")):
        numbers = [found for part in parts if (found := WHOLE.fullmatch(part))]
        if len(numbers) == len(parts) and words != "one":
            return " and ".join(f"{_worth(n['count'])}{n['scale'] or ''}" for n in numbers)
    return run[0]


def _worth(words: str) -> int:
    thousands = rest = 0
    for word in words.split():
        if word == "thousand":
            thousands, rest = rest, 0
        else:
            rest = rest * 100 if word == "hundred" else rest + WORTH.get(word, 0)
    return thousands * 1000 + rest
