"""Who may give a document its second review, or settle its disagreement."""

from django.db.models import Exists, OuterRef, Q

from reviewapp.accounts.models import User
from reviewapp.accounts.roles import GRANTS, Permission
from reviewapp.documents.models import Document, Stage


def barred(user: User) -> Q:
    """The documents that are not for this user at their stage. Their own review is, only if there is no one else."""
    own_first, own_second = Q(first_reviewer=user), Q(second_reviewer=user)
    second = Q(stage=Stage.SECOND) & own_first & _anyone_else(Permission.REVIEW, "first_reviewer")
    settlement = Q(stage=Stage.SETTLEMENT)
    if user.can(Permission.ADMINISTER):
        settlement &= (own_first | own_second) & _anyone_else(
            Permission.ADMINISTER, "first_reviewer", "second_reviewer"
        )
    return second | settlement


def why_barred(document: Document, user: User) -> str:
    """Empty if this stage of review is open to the user."""
    if document.stage == Stage.SETTLEMENT and not user.can(Permission.ADMINISTER):
        return "The two reviews disagree, and only an admin can settle that."
    has_reviewed = user.pk in (document.first_reviewer_id, document.second_reviewer_id)
    if not (has_reviewed and Document.objects.filter(barred(user), pk=document.pk).exists()):
        return ""
    if document.stage == Stage.SECOND:
        return f"The first review was by {user}, so the second must be someone else's."
    return f"One of the two reviews was by {user}, so another admin must settle them."


def _anyone_else(permission: Permission, *reviewers: str) -> Q:
    roles = [role for role, granted in GRANTS.items() if permission in granted]
    others = User.objects.filter(*(~Q(pk=OuterRef(each)) for each in reviewers), is_active=True, role__in=roles)
    return Q(Exists(others))
