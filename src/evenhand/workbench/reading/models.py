from django.conf import settings
from django.db import models

LONGEST_PHRASE = 200


class AllowedPhrase(models.Model):
    """Words that one person has told the editor never to flag, in lower case."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    phrase = models.CharField(max_length=LONGEST_PHRASE)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("user", "phrase"), name="allowed_once"),)
