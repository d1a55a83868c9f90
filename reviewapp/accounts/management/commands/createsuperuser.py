from reviewapp.accounts.management.commands import adduser
from reviewapp.accounts.models import Role


class Command(adduser.Command):
    help = "Create an admin, as `adduser --role admin` does."
    default_role = Role.ADMIN
