"""Who may give a document its second review, or settle its disagreement."""

from django.db.models import Exists, F, Func, IntegerField, OuterRef, Q
from django.db.models.functions import Coalesce

from reviewapp.accounts.models import User
from reviewapp.accounts.roles import GRANTS, Permission
from reviewapp.documents.models import Document, Stage


def barred(user: User) -> Q:
    """The documents that are not for this user at their stage."""
    second = Q(stage=Stage.SECOND) & _is_for_someone_else(user, Permission.REVIEW)
    settlement = Q(stage=Stage.SETTLEMENT)
    if user.can(Permission.ADMINISTER):
        settlement &= _is_for_someone_else(user, Permission.ADMINISTER)
    return second | settlement


def why_barred(document: Document, user: User) -> str:
    """Empty if this stage of review is open to the user."""
    if document.stage == Stage.SETTLEMENT and not user.can(Permission.ADMINISTER):
        return "The two reviews disagree, and only an admin can settle that."
    has_signed = user.pk in (document.first_reviewer_id, document.second_reviewer_id)
    took_part = has_signed or user.pk in document.earlier_editors
    if not (took_part and Document.objects.filter(barred(user), pk=document.pk).exists()):
        return ""
    if document.stage == Stage.SECOND:
        part = f"The first review was by {user}" if has_signed else f"{user} worked on the first review"
        return f"{part}, so the second must be someone else's."
    part = f"One of the two reviews was by {user}" if has_signed else f"{user} worked on one of the two reviews"
    return f"{part}, so another admin must settle them."


def _is_for_someone_else(user: User, permission: Permission) -> Q:
    """Whoever signed an earlier review gives way to anyone who did not, and an editor to anyone who took no part."""
    roles = [role for role, granted in GRANTS.items() if permission in granted]
    able = User.objects.filter(is_active=True, role__in=roles)
    second = Coalesce(OuterRef("second_reviewer"), OuterRef("first_reviewer"))
    not_signers = able.filter(~Q(pk=OuterRef("first_reviewer")), ~Q(pk=second))
    place = Func(OuterRef("earlier_editors"), F("pk"), function="array_position", output_field=IntegerField())
    outsiders = not_signers.alias(place=place).filter(place__isnull=True)
    has_signed = Q(first_reviewer=user) | Q(second_reviewer=user)
    return (has_signed & Q(Exists(not_signers))) | (Q(earlier_editors__contains=[user.pk]) & Q(Exists(outsiders)))
