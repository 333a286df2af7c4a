import re
import sys
from dataclasses import replace
from html import unescape
from io import BytesIO
from xml.etree import ElementTree
from zipfile import ZipFile

import pypdfium2
import pytest
from markdown_it import MarkdownIt

from ledger.findings import Refusal
from verification.builds.rendering import (
    DEFAULT_STYLE,
    STYLES,
    Format,
    Manuscript,
    pandoc,
    render,
    typesetting,
)
from verification.builds.rendering.formulas import is_notation

LUND = {
    "type": "article-journal",
    "title": "Mires",
    "author": [{"family": "Lund", "given": "Jo"}],
    "issued": {"date-parts": [[2020]]},
}
BANNER = "DRAFT not verified"
PAPER = Manuscript(
    title="Drainage",
    text="[Moss fell]{#c1} [@lund, p. 7]. Peat sank `[fen]{2}`.[^1] <!-- aside -->\n\n[^1]: Noted.",
    references={"lund": LUND, "fen": {"title": "Fenland"}, "spare": {"title": "Uncited"}},
    banner=BANNER,
    claim_notes={"c1": "unread"},
    statement=("Ada answered.",),
)
MARKUP = r"<script>x</script> \input{a} #panic() *b* $c$"


def build(format, style=DEFAULT_STYLE, **changes):
    return render(replace(PAPER, **changes), format, style)


def pages(pdf):
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf)]


def part(docx, name):
    return ElementTree.fromstring(ZipFile(BytesIO(docx)).read(name))


def shown(output, format):
    """The words that a reader of the output sees."""
    if format is Format.PDF:
        text = " ".join(pages(output))
    elif format is Format.DOCX:
        text = "".join(part(output, "word/document.xml").itertext())
    elif format is Format.HTML:
        text = unescape(re.sub("<[^>]*>", "", output.decode().partition("</head>")[2]))
    elif format is Format.MD:
        text = re.sub(r"\\(\W)", r"\1", output.decode())
    else:
        text = output.decode().partition(r"\begin{document}")[2]
    return " ".join(text.split())


@pytest.mark.parametrize("format", Format)
def test_a_draft_has_its_banner_notes_bibliography_and_statement(format):
    text = shown(build(format), format)

    assert BANNER in text
    order = "Moss fell.{0,16}unread.*Lund 2020.*References.*Fenland.*Mires.*statement.*Ada answered"
    assert re.search(order, text)
    assert "Uncited" not in text
    assert "aside" not in text


@pytest.mark.parametrize("format", [Format.MD, Format.HTML])
def test_the_statement_closes_a_clean_build(format):
    text = shown(build(format, banner="", claim_notes={}), format)

    assert text.endswith("Ada answered.")
    assert "DRAFT" not in text


def test_the_banner_is_on_every_page_of_a_pdf():
    printed = pages(build(Format.PDF, text="Moss.\n\n" * 90))

    assert len(printed) > 2
    assert all(BANNER in page for page in printed)


def test_the_banner_is_the_page_header_in_docx_and_tex():
    docx = build(Format.DOCX, text="", banner="A <b> & {c}")

    assert "".join(part(docx, "word/banner.xml").itertext()).strip() == "A <b> & {c}"
    assert part(docx, "word/document.xml").find(".//{*}sectPr/{*}headerReference") is not None
    assert re.search(rf"\\fancyhead.*{BANNER}", build(Format.TEX, text="").decode())


@pytest.mark.parametrize("format", Format)
def test_a_draft_builds_whatever_is_broken(format):
    text = "[@nope] [X]{#c1 []{#c2} [Y]{#c3} [Y]{#c3} [a](#gone) $\\left($ $a_b_c$ $x \\sqrt$\n\n"
    text += "[" * 30 + "deep" + "]" * 30 + "[@a " * 30 + "\0\ud800 <!-- End"

    assert re.search("nope.*deep.*End", shown(build(format, text=text, title=""), format))


@pytest.mark.parametrize("format", Format)
def test_users_text_stays_text(format):
    output = build(
        format,
        title=MARKUP,
        text="[X]{#c1} [@lund]",
        banner=MARKUP,
        claim_notes={"c1": MARKUP},
        statement=(MARKUP,),
        references={"lund": LUND | {"type": "book", "publisher": MARKUP}},
    )

    if format is Format.TEX:
        assert not re.search(rb"\\input|[^\\]#panic|[^\\]\$c", output)
    else:
        assert shown(output, format).count(MARKUP) >= 5
    if format in (Format.MD, Format.HTML):
        assert not re.search(rb"(?<!\\)<script", output)


@pytest.mark.parametrize("format", Format)
def test_no_file_that_the_text_names_is_read(format, tmp_path):
    secret = tmp_path / "secret.bib"
    secret.write_text("@book{hidden, title={Classified}}")
    text = f"""Start.

---
bibliography: {secret}
---

[@hidden] ![plot]({secret}) \\input{{{secret}}} $\\input{{{secret}}}$ `#read("{secret}")`{{=typst}}

```
\\end{{verbatim}}\\input{{{secret}}}
```
"""
    output = build(format, text=text)

    assert "Classified" not in shown(output, format)
    assert "Image: plot" in shown(output, format).replace("{[}", "")
    if format is Format.TEX:
        assert not re.search(rb"\\input|\\includegraphics", output)


def test_html_holds_no_tag_attribute_or_address_of_the_authors():
    text = """<style>.banner{display:none}</style> <script>x</script> `<iframe>`{=html}
[a]{style="position:fixed" .banner} [b]{#c1 hidden=1} [c](javascript:x) [d](https://e.org){ping=x}
![e](https://example.org/e.png) `f`{onclick=x} [@lund]

# G {onclick=x}
"""
    lund = LUND | {"type": "webpage", "URL": "javascript://x"}
    body = build(Format.HTML, text=text, references={"lund": lund}).decode().partition("<main>")[2]

    tags = " ".join(re.findall("<[^>]*>", body))
    assert not re.search("style|script|iframe|banner|hidden|ping|onclick|src", tags)
    assert 'href="https://e.org"' in tags


@pytest.mark.parametrize(
    "text",
    [
        "$<b>$",
        "$![a](https://example.org/a.png)$",
        "Look!~~[a](https://example.org/a.png)",
        "- ```\n  <b>\n  ```",
    ],
)
def test_a_markdown_build_gives_its_viewer_no_tag_or_image(text):
    viewed = MarkdownIt().render(build(Format.MD, text=text).decode())

    assert not re.search("<b>|<img", viewed)


@pytest.mark.parametrize(
    "formula",
    [r"\input{a}", "^^5cinput", "a%", "a}{", "{a", r"\end{document}", r"\begin{cases}}", "a$b"],
)
def test_only_known_notation_is_math(formula):
    assert is_notation(r"\frac{\alpha}{2} \le \begin{cases} 5\% \\ \{x\} \end{cases}")
    assert not is_notation(formula)


def test_malformed_references_are_printed_as_far_as_they_go():
    records = [
        {"title": "Work0", "issued": {"date-parts": [[None]]}, "author": None},
        {"title": ["Work1"], "issued": {"date-parts": [2019, 13]}, "author": "Diaz"},
        {"title": "Work2", "issued": "2018-02", "author": [7, {"family": {}}], "type": 3},
        {"title": "Work3", "issued": {"date-parts": "x"}, "id": "other", "page": {"a": 1}},
        None,
    ]
    references = {f"Work{number}": record for number, record in enumerate(records)}
    text = " ".join(f"[@{key}]" for key in references)

    bibliography = (
        build(Format.MD, text=text, references=references).decode().split("References")[1]
    )

    assert all(word in bibliography for word in [*references, "Diaz. 2019", "2018"])


def test_a_list_needs_no_blank_line_before_it():
    assert b"<li>Moss</li>" in build(Format.HTML, text="Lost:\n- Moss")


def test_each_style_cites_in_its_own_way():
    outputs = {build(Format.MD, style) for style in STYLES}

    assert len(outputs) == len(STYLES) > 3


def refused(*arguments, **changes):
    with pytest.raises(Refusal) as refusal:
        build(*arguments, **changes)
    return [finding.code for finding in refusal.value.findings]


def test_a_style_is_a_name_and_never_a_path():
    assert refused(Format.MD, "../styles/apa") == ["style-unknown"]


def test_a_pdf_is_refused_without_typst(monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)

    assert refused(Format.PDF, text="") == ["pdf-unavailable"]


def test_a_build_is_refused_when_pandoc_runs_out_of_time(monkeypatch):
    monkeypatch.setattr(pandoc, "SECONDS", 0)

    assert refused(Format.MD) == ["render-failed"]


def test_a_pdf_is_refused_when_typst_runs_out_of_time(monkeypatch):
    monkeypatch.setattr(typesetting, "SECONDS", 0)

    with pytest.raises(Refusal, match="Typst did not finish"):
        render(PAPER, Format.PDF)


def test_nesting_too_deep_to_walk_is_a_refusal():
    assert refused(Format.MD, text="> " * 600 + "Moss") == ["render-failed"]
