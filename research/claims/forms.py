from typing import TypeVar

from ledger.forms.shape_form import ShapeForm
from research.claims.shapes import ClaimEdit, ClaimInput, Withdrawal

S = TypeVar("S", ClaimInput, ClaimEdit)


class ClaimFieldsForm(ShapeForm[S]):
    first = (
        *("statement", "evidence", "strength", "falsification"),
        *("evidence.source", "evidence.quote", "evidence.page", "evidence.version"),
    )
    open_lists = ("evidence",)
    clearable = ("scope",)
    labels = {"falsification": "Wrong if", "standing": "Your view"}
    hints = {"evidence": "Each item names one source, or one of the things under More."}
    at_fault = {
        "claim-id-repeated": "id",
        "falsification-missing": "falsification",
        "unknown-source": "evidence.source",
        "premise-unknown": "evidence.claim",
        "supersedes-unknown": "supersedes",
        "supersedes-cycle": "supersedes",
        "scope-missing": "scope",
        "scope-overstated": "scope",
        "proof-kind-mismatch": "kind",
    }


class NewClaimForm(ClaimFieldsForm[ClaimInput]):
    shape = ClaimInput


class ClaimForm(ClaimFieldsForm[ClaimEdit]):
    shape = ClaimEdit


class WithdrawalForm(ShapeForm[Withdrawal]):
    shape = Withdrawal
