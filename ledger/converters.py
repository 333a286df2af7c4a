from django.urls import register_converter
from django.urls.converters import StringConverter

from ledger.shapes import NAME


class NameConverter(StringConverter):
    regex = NAME


class KeyConverter(StringConverter):
    """Text that a user chose, such as a citation key. A database cannot look up a NUL."""

    regex = r"[^/\x00]+"


class TreeConverter(StringConverter):
    """A name that may have folders in it."""

    regex = r"[^\x00]+"


register_converter(TreeConverter, "tree")
register_converter(NameConverter, "name")
register_converter(KeyConverter, "key")
