"""Each concept that claims may rest on says here how its records are found."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping

from research.claims.snapshot import ClaimSnapshot, EvidenceKind, Proof, ProofKey
from research.lines.models import Line

# Given what the claims name, it returns those that exist.
ProofLoader = Callable[[Line, Collection[ProofKey]], Mapping[ProofKey, Proof]]

PROOF_LOADERS: dict[EvidenceKind, ProofLoader] = {}


def load_proofs(line: Line, claims: Iterable[ClaimSnapshot]) -> dict[ProofKey, Proof]:
    named: defaultdict[EvidenceKind, set[ProofKey]] = defaultdict(set)
    for claim in claims:
        for item in claim.evidence:
            if item.proof_key and item.kind in PROOF_LOADERS:
                named[item.kind].add(item.proof_key)
    return {
        key: proof
        for kind, keys in named.items()
        for key, proof in PROOF_LOADERS[kind](line, keys).items()
    }
