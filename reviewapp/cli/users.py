from django.core.management import CommandError

from reviewapp.accounts.models import User


def active_user(name: str) -> User:
    user = User.objects.filter(username__iexact=name.strip()).first()
    if user is None:
        raise CommandError(f"There is no user named {name!r}. `errata adduser` creates one.")
    if not user.is_active:
        raise CommandError(f"The user {user} has been deactivated. An admin can activate them again under Users.")
    return user
