"""Every finding code, by the concept that declares it."""

from importlib import import_module
from pathlib import Path

from ledger.concepts import CONCEPTS
from ledger.findings import Code


def codes_by_concept() -> dict[str, list[Code]]:
    """In the order of CONCEPTS, after the codes that any request or command can meet."""
    sections = {"general": list[Code](), **{_short(concept): [] for concept in CONCEPTS}}
    for module in _declaring_modules():
        concept = next((each for each in CONCEPTS if module.startswith(f"{each}.")), "general")
        declared = vars(import_module(module)).values()
        sections[_short(concept)] += [code for code in declared if isinstance(code, Code)]
    return {
        name: sorted(codes, key=lambda code: code.name) for name, codes in sections.items() if codes
    }


def _short(concept: str) -> str:
    return concept.rpartition(".")[2]


def _declaring_modules() -> list[str]:
    packages = {concept.partition(".")[0] for concept in CONCEPTS}
    folders = [Path(import_module(package).__path__[0]) for package in packages]
    return sorted(
        ".".join(file.relative_to(folder.parent).with_suffix("").parts)
        for folder in folders
        for file in folder.rglob("codes.py")
    )
