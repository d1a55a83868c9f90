from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.db.models.functions import Lower

from reviewapp.accounts.roles import GRANTS, Permission, Role


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username__iexact=username)

    def create_user(self, username: str, password: str | None = None, **fields: object) -> "User":
        user = self.model(username=username, **fields)
        user.set_password(password)
        user.save()
        return user


class User(AbstractBaseUser):
    username = models.CharField(
        max_length=150,
        unique=True,
        validators=[UnicodeUsernameValidator()],
        error_messages={"unique": "That username is taken."},
    )
    name = models.CharField("full name", max_length=150, blank=True)
    email = models.EmailField("e-mail", blank=True)
    role = models.CharField(max_length=10, choices=Role, default=Role.REVIEWER)
    may_decide_facts = models.BooleanField(default=False)
    is_active = models.BooleanField("active", default=True)
    sso_subject = models.CharField(max_length=255, blank=True, editable=False)
    # Rises to end all of the user's sessions for good.
    session_generation = models.PositiveIntegerField(default=0, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"

    class Meta:
        ordering = [Lower("username")]
        constraints = [
            models.UniqueConstraint(
                Lower("username"), name="user_name_in_any_case", violation_error_message="That username is taken."
            ),
            models.UniqueConstraint(fields=["sso_subject"], condition=~models.Q(sso_subject=""), name="user_subject"),
            models.CheckConstraint(condition=models.Q(role__in=Role.values), name="user_role_known"),
        ]

    def get_session_auth_hash(self) -> str:
        """A session lasts only while this is as it was at sign-in."""
        return f"{super().get_session_auth_hash()}{self.session_generation or ''}"

    def can(self, permission: Permission) -> bool:
        if not self.is_active:
            return False
        if permission is Permission.DECIDE_FACTS and self.role == Role.REVIEWER:
            return self.may_decide_facts
        return permission in GRANTS[Role(self.role)]


class ApiToken(models.Model):
    """Only the token's hash is kept, with its first characters so that people can tell tokens apart."""

    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="tokens")
    label = models.CharField(max_length=100, blank=True)
    prefix = models.CharField(max_length=16)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_at = models.DateTimeField(null=True, blank=True)
    revoked_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return f"{self.prefix}… of {self.user}"


class LoginAttempt(models.Model):
    """An attempt to sign in that has not succeeded."""

    username = models.TextField(db_index=True)
    address = models.TextField(db_index=True)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.username} from {self.address}"


class FormAnswer(models.Model):
    """What a form was answered, kept for when it is sent again."""

    key = models.CharField(max_length=64, primary_key=True)
    encrypted = models.TextField()
    at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.key
