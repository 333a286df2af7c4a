from ledger.blobs.store import REDACTED_FILE
from ledger.models import logged_models


def files_in_use() -> set[str]:
    """The stored files that some state of a record, in any project, still names."""
    return {
        file_hash
        for model in logged_models()
        for field in model.file_fields
        for file_hash in model.history.values_list(field, flat=True)
    } - {"", REDACTED_FILE}
