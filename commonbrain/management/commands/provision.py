from typing import Any

from django.core.management import CommandParser
from django.db import transaction

from accounts.actions.connections import issue_token
from accounts.actions.provisioning import provision_member
from accounts.actors import Actor
from accounts.models import Role, Scope
from commonbrain.management.base import DatabaseCommand


class Command(DatabaseCommand):
    help = "Creates what is missing of a team and a member, and prints a new API token."
    may_be_first = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--team", required=True, metavar="SLUG")
        parser.add_argument("--email", required=True, metavar="ADDRESS")
        parser.add_argument("--role", choices=Role.values, default=Role.MEMBER.value, help="default: %(default)s")
        parser.add_argument("--scope", choices=Scope.values, default=Scope.PROPOSE.value, help="default: %(default)s")
        parser.add_argument("--agent", default="API", metavar="NAME", help="who holds the token (default: %(default)s)")

    def handle(self, *args: Any, team: str, email: str, role: str, scope: str, agent: str, **options: Any) -> None:
        with transaction.atomic():
            membership = provision_member(team_slug=team, email=email, role=role)
            token = issue_token(Actor.in_person(membership), agent_name=agent, scope=scope)
        if membership.role != role:
            self.stderr.write(f"{email} is already this team's {membership.role}, and stays so.")
        self.stdout.write(token)
