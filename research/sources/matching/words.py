"""The words that the rules single out, because a sentence's meaning turns on them."""

import re

# Scripts that put no spaces between words: Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han.
UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3005-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"
UNSPACED_LETTER = re.compile(f"[{UNSPACED}]")
WORD = re.compile(f"[{UNSPACED}]|\\d+(?:[.,]\\d+)*|[^\\W\\d_{UNSPACED}]+")

NEGATION = re.compile(
    r"\b(?:no|not(?! only)|non|none|never|neither|nor|nothing|nobody|nowhere|without|cannot|hardly"
    r"|scarcely|barely|rarely|seldom|unable|unlikely|untrue|false|fail(?:s|ed|ure)?"
    r"|lack(?:s|ed|ing)?|absen(?:t|ce)|den(?:y|ies|ied)|refuted?|insufficient"
    r"|nicht|kein\w*|nie|ohne|ne|pas|jamais|aucune?|sans|nunca|não|не|нет|без|לא|אין|لا|لم|ليس)\b"
    r"|n['’]t\b|[不没沒未无無非]|ない|ません",
    re.IGNORECASE,
)
NEGATING_PREFIXES = frozenset(["a", "ab", "an", "anti", "dis", "il", "im", "in", "ir", "no", "non",
                               "not", "un"])  # fmt: skip
QUANTITY = re.compile(
    r"[\d½¼¾⅓⅔²³¹⁰-⁹%‰<>≤≥=≠±+−]|(?<!\w)[-–](?!\w)|\b(?:zero|one|two|three|four|five|six|seven"
    r"|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|(?:hundred|thousand|[mb]illion|dozen)s?"
    r"|half|twice|double[ds]?|triple[ds]?|\w+fold|per ?cent|minus)\b",
    re.IGNORECASE,
)
UNITS = (
    r"(?:[kcdmμnp]?(?:g|m|[lL]|M|mol|s|Hz|Pa|V|W|J|Gy|Da)|[MG](?:Hz|Pa|W|J|b|B)|h|hr|min|ha|K|IU|ppm"
    r"|ppb|kcal|[km]?bp|kb|mmHg|(?:kilo|centi|milli)?(?:met(?:re|er)|lit(?:re|er)|gram)s?|miles?"
    r"|inch(?:es)?|feet|foot|ft|yards?|per ?cent|hundred|thousand|[mb]illion)"
)
# What an editor replaces with a name, in brackets.
REFERRING = frozenset(
    """i we us our ours you your he him his she her hers it its they them their theirs this that
    these those such there here then which who the a an former latter""".split()  # noqa: SIM905
)
ENDINGS = ("", "s", "es", "d", "ed", "ing", "e", "y", "ies", "ied")
SAME_VERB = (
    {"am", "is", "are", "was", "were", "be"},
    {"has", "have", "had"},
    {"do", "does", "did"},
)


def words_of(text: str) -> list[str]:
    return WORD.findall(text.lower())


def is_same_word(one: str, other: str) -> bool:
    """Whether two lower-case words differ at most in their inflection."""

    def stems(word: str) -> set[str]:
        return {stem for ending in ENDINGS if len(stem := word.removesuffix(ending)) > 2}

    return (
        one == other
        or not stems(one).isdisjoint(stems(other))
        or any({one, other} <= forms for forms in SAME_VERB)
    )
