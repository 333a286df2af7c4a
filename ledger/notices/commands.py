import secrets
from base64 import b64encode
from contextlib import suppress
from uuid import UUID

from ledger import outbound
from ledger.actors.caller import Caller
from ledger.codes import ADDRESS_FORBIDDEN
from ledger.findings import Refusal
from ledger.log.writing import administering
from ledger.models import find
from ledger.notices.messages import SECRET_PREFIX
from ledger.notices.models import Webhook
from ledger.notices.queries import webhooks


def add_webhook(*, caller: Caller, url: str) -> Webhook:
    # The address is checked again at each delivery, so one that is down now may be added.
    with suppress(outbound.NotReached):
        try:
            outbound.checked_addresses(outbound.web_address(url))
        except outbound.Forbidden as error:
            raise Refusal(ADDRESS_FORBIDDEN.on("webhook", f"It is refused: {error}.")) from None
    secret = SECRET_PREFIX + b64encode(secrets.token_bytes(32)).decode()
    with administering(caller):
        return Webhook.objects.create(project=caller.project, url=url, secret=secret)


def remove_webhook(*, caller: Caller, webhook: UUID) -> None:
    with administering(caller):
        find(webhooks(caller.project), str(webhook), pk=webhook).delete()
