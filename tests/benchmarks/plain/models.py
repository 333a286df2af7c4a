from django.db import models


class Claim(models.Model):
    author = models.ForeignKey("auth.User", models.PROTECT)
    statement = models.TextField()
    kind = models.CharField(max_length=20, default="empirical")
    strength = models.CharField(max_length=20, default="descriptive")
    falsification = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self):
        return self.statement


class Evidence(models.Model):
    claim = models.ForeignKey(Claim, models.PROTECT, related_name="evidence")
    source = models.CharField(max_length=300)
    quote = models.TextField()

    def __str__(self):
        return self.quote
