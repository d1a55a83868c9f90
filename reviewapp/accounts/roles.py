"""What each role may do."""

from enum import StrEnum

from django.db import models


class Role(models.TextChoices):
    REVIEWER = "reviewer"
    ADMIN = "admin"
    MANAGER = "manager"


class Permission(StrEnum):
    READ = "read"
    REVIEW = "review"
    UPLOAD = "upload"
    ASSIGN = "assign"
    AUDIT = "audit"
    DECIDE_FACTS = "decide_facts"
    ADMINISTER = "administer"


GRANTS = {
    Role.REVIEWER: frozenset({Permission.READ, Permission.REVIEW, Permission.UPLOAD}),
    Role.MANAGER: frozenset({Permission.READ, Permission.ASSIGN, Permission.AUDIT}),
    Role.ADMIN: frozenset(Permission),
}
