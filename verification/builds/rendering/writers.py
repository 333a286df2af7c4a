"""One writer a format. Each puts the banner where the text cannot reach it."""

from importlib.util import find_spec
from pathlib import Path

from ledger.findings import Refusal

from . import pandoc
from .assembly import as_code, assemble
from .codes import PDF_UNAVAILABLE, STYLE_UNKNOWN
from .docx import with_page_header
from .manuscript import DEFAULT_STYLE, STYLES, Format, Manuscript
from .tree import Node, attributes, node, rewrite
from .typesetting import DoesNotCompile, compile_pdf

TEMPLATES = Path(__file__).parent / "templates"
MARKDOWN = "commonmark+pipe_tables+footnotes+strikeout+tex_math_dollars-raw_html"
TEX_HEADER = (
    r"\usepackage{fancyhdr}\setlength{\headheight}{40pt}\fancyhf{}\fancyfoot[C]{\thepage}"
    r"\pagestyle{fancy}\fancypagestyle{plain}{}\fancyhead[C]{\bfseries\color{red!70!black}{}"
)


def render(manuscript: Manuscript, format: Format, style: str = DEFAULT_STYLE) -> bytes:
    if style not in STYLES:
        message = f"There is no citation style {style!r}."
        raise Refusal(STYLE_UNKNOWN.on("build", message, fix=f"Choose from {', '.join(STYLES)}."))
    with pandoc.refusing_deep_nesting():
        return write(assemble(manuscript, style), format)


def write(document: Node, format: Format) -> bytes:
    writer = {
        Format.MD: markdown,
        Format.HTML: html,
        Format.DOCX: docx,
        Format.PDF: pdf,
        Format.TEX: tex,
    }[format]
    return writer(document)


def html(document: Node) -> bytes:
    return pandoc.write(document, "html5", "--mathml", f"--template={TEMPLATES / 'page.html'}")


def markdown(document: Node) -> bytes:
    banner, title = banner_blocks(document), document["meta"].get("title")
    heading = [node("Header", [1, attributes(), title["c"]])] if title else []
    blocks = rewrite([*banner, *heading, *body(document), *banner], for_markdown)
    # Notes stay by their paragraphs, so that nothing of the author's follows the statement.
    return pandoc.write(document | {"blocks": blocks}, MARKDOWN, "--reference-location=block")


def docx(document: Node) -> bytes:
    # The banner is in the body as well, for views that show no page header.
    blocks = [*banner_blocks(document), *rewrite(body(document), unanchored)]
    banner = document["meta"].pop("banner", None)
    document["meta"].pop("statement", None)
    package = pandoc.write(document | {"blocks": blocks}, "docx")
    if not banner:
        return package
    return with_page_header(package, "".join(inline.get("c", " ") for inline in banner["c"]))


def tex(document: Node) -> bytes:
    blocks = [*banner_blocks(document), *rewrite(body(document), unanchored)]
    if banner := document["meta"].get("banner"):
        header = [raw("latex", TEX_HEADER), *banner["c"], raw("latex", "}")]
        document["meta"]["header-includes"] = node("MetaInlines", header)
    return pandoc.write(document | {"blocks": blocks}, "latex", "--standalone")


def pdf(document: Node) -> bytes:
    if not find_spec("typst"):
        raise Refusal(PDF_UNAVAILABLE.on("build"))

    def typeset(tree: Node) -> bytes:
        template = f"--template={TEMPLATES / 'paper.typ'}"
        return compile_pdf(pandoc.write(rewrite(tree, for_typst), "typst-smart", template))

    try:
        return typeset(document)
    except DoesNotCompile:
        # Pandoc turns some odd formulas into Typst that does not compile; a draft must build.
        document = rewrite(document, lambda e: [as_code(e) if e["t"] == "Math" else e])
    try:
        return typeset(document)
    except DoesNotCompile as error:
        raise pandoc.failure(f"Typst failed: {error}") from error


def body(document: Node) -> list[Node]:
    statement = document["meta"].get("statement")
    return [*document["blocks"], *(statement["c"] if statement else [])]


def banner_blocks(document: Node) -> list[Node]:
    banner = document["meta"].get("banner")
    return [node("BlockQuote", [node("Para", [node("Strong", banner["c"])])])] if banner else []


def raw(language: str, code: str) -> Node:
    return node("RawInline", [language, code])


def unanchored(element: Node) -> list[Node]:
    """Ids are the author's words, and outside HTML a repeated or missing one is an error."""
    kind, contents = element["t"], element.get("c", [])
    if kind == "Span" and "csl-left-margin" in contents[0][1]:
        return [*contents[1], {"t": "Space"}]
    if kind in ("Span", "Div") or (kind == "Link" and contents[2][0].startswith("#")):
        return list(contents[1])
    if kind == "Header":
        return [node(kind, [contents[0], attributes(), contents[2]])]
    return [element]


def for_markdown(element: Node) -> list[Node]:
    """Mends two places where pandoc's Markdown would be read back as something else."""
    if element["t"] == "Str" and element["c"].endswith("!"):  # before a link, it makes an image
        return [node("Str", element["c"][:-1]), raw("markdown", r"\!")]
    if element["t"] == "CodeBlock":  # only with a language is it fenced, and safe in a list
        return [node("CodeBlock", [attributes("", "text"), element["c"][1]])]
    return unanchored(element)


def for_typst(element: Node) -> list[Node]:
    """Words go in as strings: Typst's markup has more special cases than pandoc escapes."""
    match element["t"]:
        case "Str":
            return [raw("typst", f"#{typst_string(element['c'])};")]
        case "Code":
            return [raw("typst", f"#raw({typst_string(element['c'][1])});")]
        case "CodeBlock":
            code = f"#raw(block: true, {typst_string(element['c'][1])});"
            return [node("Para", [raw("typst", code)])]
    return unanchored(element)


def typst_string(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
