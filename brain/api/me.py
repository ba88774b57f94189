from rest_framework.request import Request
from rest_framework.response import Response

from accounts import directory
from brain.api import outputs
from brain.api.endpoint import Endpoint
from brain.api.schema import documented


class Me(Endpoint):
    @documented("get_me", "Who this token acts for", "read", {200: outputs.Me})
    def get(self, request: Request) -> Response:
        """`scope` is the token's own. Its rights are the lesser of that and the role."""
        actor, membership = self.actor, directory.own_membership(self.actor)
        person, team = membership.person, membership.team
        me: outputs.Me = {
            "email": person.email,
            "name": person.name,
            "team": {"id": team.id, "slug": team.slug, "name": team.name},
            "agent": directory.agents(actor).get(id=str(actor.agent_id)).name,
            "role": actor.role,
            "scope": actor.scope,
        }
        return Response(me)
