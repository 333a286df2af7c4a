"""Whether the numbers that a statement gives are in its evidence. Numbers are compared whole."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Context, Decimal, localcontext
from typing import Self

from research.claims.number_words import in_figures

# The default of 28 digits would make long numbers equal, and an overflow would raise.
ARITHMETIC = Context(prec=200, traps=[])

MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b\.?"
)
DAY = r"(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?(?!\w|[.,]\d)"
YEAR = r"(?:1[89]|20)\d\d(?![\d%]|[.,]\d)"
YEARS = rf"{YEAR}(?: ?(?:[-–/]|to|and) ?{YEAR}|[-–/]\d\d\b)?"
# "in 2019 the moss" gives a date; "in 2000 plots" and "after 1900 ms" give measurements.
NO_UNIT = (
    r"(?!\w| ?%| (?!(?:was|has|as|is|its|this|across|moss|loss)\b)[a-z]*s\b"
    r"| (?:[kmcµ]?[gmlL]|min|h|[KMG]i?B|people|children|men|women|mice)\b)"
)
LABEL = r"[A-Z]?\d++(?:\.\d++)*+[a-z]?(?![\w%])"

DATES = [
    r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.]*+(?:Z|[+-]\d\d:?\d\d)?)?(?!\d)",
    r"\d\d?/\d\d?/\d{4}\b|\d{4}/\d\d?/\d\d?\b|\d\d?:\d\d:\d\d\b|(?:1[89]|20)\d0s\b",
    rf"{YEAR}-(?:0[1-9]|1[0-2])\b",
    rf"{DAY} {MONTH}(?:,? {YEAR})?|{MONTH} (?:{YEAR}|{DAY}(?:, {YEAR}|{NO_UNIT}))",
    rf"(?i:in|since|until|during|before|after|year|spring|summer|autumn|winter) {YEARS}{NO_UNIT}",
    rf"(?i:from|between) {YEAR} (?:to|and) {YEAR}{NO_UNIT}",
    # The year of a citation: Lund et al. 2020, Lund (2020), (Lund, 2020), (Lund 2020).
    rf"al\.,? \(?{YEAR}[a-z]?|[A-Z][^\W\d]++(?: \(|,? ){YEAR}[a-z]?(?=[);]|, p)",
]
POINTERS = [
    r"(?i:table|figure|fig\.?|section|sec\.|chapter|equation|eq\.|appendix|theorem|lemma|page|p\.)"
    rf"\s?(?:{LABEL}|\({LABEL}\))",
    rf"(?i:tables|figures|figs\.|sections|pages|pp\.)\s?{LABEL}(?:(?:--?|–| and |, ){LABEL})*+",
    r"[\w-]{1,80}+\.[A-Za-z]\w*+:\d++(?:[-–:]\d++)*+",
]
IDENTIFIERS = [
    r"https?://\S++|10\.\d{4,9}/\S++|arXiv: ?\d{4}\.\d{4,5}",
    r"(?i:version|python|django|ISBN|PMID) \d[\d.-]*+(?!%)|\d++(?:\.\d++){2,}+",
    r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}",
    r"(?=\d*+[a-f])(?!\d++e\d{1,3}\b)[0-9a-f]{7,64}\b",
    # p95, c0001, v2.1, gpt-4 and COVID-19 are names; x2.5 and USD5 are not.
    r"(?!(?:x|USD|EUR|GBP)\d)[A-Za-z_]++(?:-?\d\w*+(?:\.\d++)*+(?!%))++",
]
POWER = r"(?:\^[{(]?[-+−–]?\d{1,3}(?!\d)[})]?\^?|[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3})"
NUMBER = (
    # A dash is a minus only where it cannot join a range.
    r"(?:(?P<sign>(?<![\w%)\]°+/-])-|(?<![\d%])−|(?<![^\s(=])(?<!\d )–)[$€£]?)?"
    r"(?P<digits>(?:[1-9]\d{0,2}(?:[,\u2009\u202f]\d{3})++(?!\d)|\d++)(?:[.·]\d++)?"
    r"|(?<![\w.)])\.\d++)"
    rf"(?:[eE](?P<e>[-+−]?\d{{1,3}})(?!\d)|\s?(?:[×x*·]|\\times)\s?10(?P<times>{POWER})"
    rf"|(?P<power>{POWER}))?"
    r"(?:(?P<scale>\s(?:thousand|million|billion|trillion)|k)\b)?"
    r"(?P<percent>\s?\\?%|\sper\s?cent\b)?"
)
# Each token has a digit in its first two words, so two words of letters alone are passed over.
PLAIN_WORDS = r"[A-Za-z]++ [A-Za-z]++ "
TOKEN = re.compile(
    rf"(?<![A-Za-z\d_])(?!{PLAIN_WORDS})(?:{'|'.join(DATES + POINTERS + IDENTIFIERS)})"
    rf"|(?![A-Za-z ])(?:(?<=[A-Za-z])(?:{POWER}|~\d++~)|[#§]\d[\d.]*+|{NUMBER})"
)
ROUGHLY = re.compile(r"(?i:\b(?:about|roughly|approximately)|[~≈∼])\s*[$€£]?$")
RANGE = re.compile(r"\s?(?:--?|–|to|and|±)\s?")
ARRAY = re.compile(r"\[[-\d.e]++(?:,[-\d.e]++){2,}+\]")
SCALES = {"k": 3, "thousand": 3, "million": 6, "billion": 9, "trillion": 12}
LEVEL = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻−–", "0123456789+---")


@dataclass(frozen=True, slots=True)
class Number:
    written: str
    value: Decimal
    step: Decimal  # the worth of the last digit stated
    percent: bool


class Numbers:
    """The numbers of some texts, sorted, so that each look-up is a binary search."""

    def __init__(self, *texts: str) -> None:
        found = [number for text in texts for number in numbers_in(cells_apart(text))]
        self.all = sorted({number.value for number in found})
        self.percentages = sorted({number.value for number in found if number.percent})
        self.bare = sorted({number.value for number in found if not number.percent})

    @classmethod
    def of_prose(cls, text: str) -> Self:
        """With those that it spells out. In a program's output, such words are mostly names."""
        return cls(in_figures(text))

    def holds(self, number: Number) -> bool:
        value, step = number.value, number.step
        with localcontext(ARITHMETIC):
            if rounds_to(self.all, value, step):
                return True
            # Only a percent sign allows the factor of 100, or 48 would be found in 0.48.
            if number.percent:
                return rounds_to(self.bare, value / 100, step / 100)
            return step < 1 and rounds_to(self.percentages, value * 100, step * 100)


def missing_numbers(statement: str, texts: Iterable[str | Numbers] | Numbers) -> list[str]:
    """The statement's measurements that no text holds, as it writes them. A string is prose."""
    stated = numbers_in(statement)
    if not stated:
        return []
    given = [texts] if isinstance(texts, str | Numbers) else texts
    indexes = [text if isinstance(text, Numbers) else Numbers.of_prose(text) for text in given]
    missing = (one.written for one in stated if not any(index.holds(one) for index in indexes))
    return list(dict.fromkeys(missing))


def rounds_to(values: list[Decimal], value: Decimal, step: Decimal) -> bool:
    """A tie may have been rounded either way, so both ends count."""
    if not value.is_finite():
        return False
    index = bisect_left(values, value - step / 2)
    return index < len(values) and values[index] <= value + step / 2


def numbers_in(text: str) -> list[Number]:
    matches = [match for match in TOKEN.finditer(text) if match["digits"]]
    with localcontext(ARITHMETIC):
        return list(read_ranges(text, matches))


def read_ranges(text: str, matches: list[re.Match[str]]) -> Iterator[Number]:
    """Both ends of "about 10-20%" are rough, and both are percentages."""
    rough = False
    for match, following in zip(matches, [*matches[1:], None], strict=False):
        rough = rough or bool(ROUGHLY.search(text, max(match.start() - 16, 0), match.start()))
        joined = following and RANGE.fullmatch(text, match.end(), following.start())
        last = following if following and joined else match
        yield read(match, last, rough=rough)
        rough = rough and bool(joined)


def read(match: re.Match[str], last: re.Match[str], *, rough: bool) -> Number:
    digits = re.sub("[,\u2009\u202f]", "", match["digits"]).replace("·", ".")
    whole, _, decimals = digits.partition(".")
    value, place = Decimal(digits), -len(decimals)
    if rough and value and not decimals:
        place = len(whole) - len(whole.rstrip("0"))
    if match["power"] and value:
        value **= exponent(match["power"])
        place = min(value.adjusted() - 2, 0)
    # "2 to 3 million" shares its scale; "500 to 3 million" does not.
    shares = last["scale"] and value < Decimal(re.sub(r"[^\d.]", "", last["digits"]))
    scale = match["scale"] or (last["scale"] if shares else "")
    shift = exponent(match["e"] or match["times"] or "0") + SCALES.get(scale.strip(), 0)
    return Number(
        written=match[0],
        value=(-value if match["sign"] else value).scaleb(shift),
        step=Decimal(1).scaleb(place + shift),
        percent=bool(match["percent"] or last["percent"]),
    )


def exponent(written: str) -> int:
    return int(written.translate(LEVEL).strip("^{}()"))


def cells_apart(text: str) -> str:
    """In a row of CSV or a JSON array, `3,120` is two numbers, and 3120 is not there."""
    rows = ARRAY.sub(lambda array: array[0].replace(",", " ; "), text).split("\n")
    columns = 0
    for index, row in enumerate(rows):
        cells = re.findall(r'(?:^|,)("[^"]*+"|[^,]*+)', row)
        if len(cells) == columns > 1 and ", " not in row:
            rows[index] = " ; ".join(cells)
        elif row.strip():
            is_header = not re.search(r",\s|,$|\d,\d", row)
            columns = len(cells) if is_header else 0
    return "\n".join(rows)
