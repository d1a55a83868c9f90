from reviewapp.accounts.roles import Role
from reviewapp.cli.management.commands import adduser


class Command(adduser.Command):
    help = "Create an admin, as `adduser --role admin` does."
    default_role = Role.ADMIN
