from functools import cache

from drf_spectacular.generators import SchemaGenerator

from ledger.api.reference import operations, shapes
from ledger.findings import Code
from ledger.pages import Context, Page


@cache
def _reference() -> Context:
    openapi = SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
    return {
        "description": openapi["info"]["description"],
        "groups": operations(openapi).items(),
        "shapes": shapes(openapi).items(),
        "codes": sorted(Code.catalogue.values(), key=lambda code: code.name),
    }


class ReferencePage(Page):
    template = "api/reference.html"
    http_method_names = ["get", "head"]

    def context(self) -> Context:
        return _reference()
