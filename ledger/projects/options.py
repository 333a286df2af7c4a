"""A project's policy is a set of options, each declared by the concept that obeys it."""

from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from ledger.findings import Place
from ledger.shapes import parse

T = TypeVar("T")


class HasPolicy(Protocol):
    @property
    def policy(self) -> Any: ...


@dataclass(frozen=True)
class Option(Generic[T]):
    name: str
    shape: Any
    default: T
    meaning: str

    catalogue: ClassVar[dict[str, "Option[Any]"]] = {}

    def __post_init__(self) -> None:
        self.catalogue[self.name] = self

    def of(self, project: HasPolicy) -> T:
        return self.read(project.policy[self.name]) if self.name in project.policy else self.default

    def read(self, value: Any) -> T:
        parsed: T = parse(self.shape, value, Place(f"policy/{self.name}"))
        return parsed
