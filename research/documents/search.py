import re

from ledger.search.index import Findable, searchable
from research.documents.models import Document

# Left in, a claim's mark would part the words on either side of it.
_MARKED = re.compile(r"\[((?:[^\[\]]++|\[[^\[\]]*+\])*+)\]\{#[^{}\n]*+\}")


@searchable(Document, kind="document", related=["line__project"])
def _document(document: Document) -> Findable | None:
    if document.withdrawn:
        return None
    text = "\n\n".join([document.title, _MARKED.sub(r"\1", document.text)])
    url = document.get_absolute_url()
    return Findable(document.subject, url, document.title, [(None, text)], document.line.slug)
