import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.search.words import cleaned, matches, phrases_of, snippet, terms_of


def finds(query, text):
    phrases = phrases_of(query)
    return {phrase for _, phrase in matches(cleaned(text), phrases)} == set(phrases)


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("tourbiere", "La TOURBIÈRE"),
        ("tourbière", "tourbie\u0300re"),
        ("strasse Bjorn istanbul", "Straße, Bjørn, İstanbul"),
        ("field", "the \ufb01elds"),
        ("moss study plot cache", "mosses, studies, plots and caches"),
        ("泥炭", "湿地の泥炭層"),
        ("болото", "Болото"),
        ("हिन्दी", "यह हिन्दी है"),
        ("كتاب", "كِتَاب"),
        ("co2 20480", "CO₂ in 20,480 plots"),
        ("moss", "moss¹² grows"),
        ("“sphagnum moss”", "sphag-\nnum\nmoss"),
        ("runo doubled", "runo\0 doubled"),
    ],
)
def test_how_a_word_is_written_does_not_hide_it(query, text):
    assert finds(query, text)


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("14", "3.14"),
        ("104", "10⁴"),
        ('"moss peat"', "peat moss"),
        ("炭泥", "泥炭"),
        ("mos*", "moss"),
    ],
)
def test_another_word_or_order_is_not_found(query, text):
    assert not finds(query, text)


@given(st.text(st.characters()))
def test_a_database_is_given_only_letters_and_digits(text):
    terms = [*terms_of(cleaned(text)).split(), *(t for phrase in phrases_of(text) for t in phrase)]

    assert all(re.fullmatch("[wx][a-z0-9]+", each) for each in terms)


def test_a_snippet_is_where_the_words_meet_and_counts_code_points():
    text = "moss " + "filler " * 100 + "\U0001d6fc moss on\n\npeat " + "filler " * 100

    shown, highlights = snippet(text, phrases_of("peat moss"))

    assert [shown[start:end] for start, end in highlights] == ["moss", "peat"]
    assert re.fullmatch("… (filler )+\U0001d6fc moss on peat( filler)+ …", shown)
