from django.conf import settings
from django.db.models import QuerySet

from ledger.actors.models import Actor, Role
from ledger.notices.models import Delivery, Webhook
from ledger.projects.models import Project


def webhooks(project: Project) -> QuerySet[Webhook]:
    return Webhook.objects.filter(project=project).order_by("created_at")


def email_addresses(project: Project) -> list[str]:
    """Those of the maintainers, if there is a mail server to send by."""
    if not settings.SENDS_EMAIL:
        return []
    maintainers = Actor.objects.filter(project=project, role=Role.MAINTAINER, active=True)
    return sorted(set(filter(None, maintainers.values_list("account__email", flat=True))))


def deliveries(project: Project) -> QuerySet[Delivery]:
    rows = Delivery.objects.filter(notice__project=project)
    return rows.select_related("notice__project", "webhook").order_by("-pk")
