"""Notices repeat what records say, and webhooks hold secrets, so none of these is a record."""

import uuid

from django.db import models
from django.utils import timezone


class Webhook(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    project = models.ForeignKey("projects.Project", models.PROTECT, related_name="+")
    url = models.TextField()
    secret = models.CharField(max_length=100)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.url


class Notice(models.Model):
    """One message, with all the news of one kind that had gathered."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    project = models.ForeignKey("projects.Project", models.PROTECT, related_name="+")
    kind = models.CharField(max_length=100)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"notices/{self.pk}"


class Item(models.Model):
    """One piece of news. Its key keeps it from being told twice."""

    project = models.ForeignKey("projects.Project", models.PROTECT, related_name="+")
    notice = models.ForeignKey(Notice, models.PROTECT, null=True, related_name="items")
    kind = models.CharField(max_length=100)
    key = models.CharField(max_length=64)
    code = models.CharField(max_length=100)
    subject = models.TextField()
    message = models.TextField()
    path = models.TextField(help_text="The page to go to.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="item_told_once")]

    def __str__(self) -> str:
        return self.message


class DeliveryState(models.TextChoices):
    WAITING = "waiting"
    SENT = "sent"
    FAILED = "failed"


class Delivery(models.Model):
    """One notice on its way to one webhook, or to one email address."""

    notice = models.ForeignKey(Notice, models.PROTECT, related_name="deliveries")
    webhook = models.ForeignKey(Webhook, models.CASCADE, null=True, related_name="deliveries")
    email = models.EmailField(blank=True)
    state = models.CharField(max_length=10, choices=DeliveryState, default=DeliveryState.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    cause = models.TextField(blank=True, help_text="Why the last attempt failed.")

    def __str__(self) -> str:
        return str(self.webhook or self.email)
