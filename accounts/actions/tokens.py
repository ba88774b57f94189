from uuid import UUID

from accounts import directory
from accounts.actors import Actor, team_transaction
from accounts.models import Agent, ApiToken, Scope, Team
from accounts.models.people import NAME_LIMIT
from accounts.tokens import digest_of, new_secret
from foundation.refusals import Invalid, NotFound
from foundation.text.intake import accept_name


def issue_token(actor: Actor, *, agent_name: str, scope: str) -> str:
    """Returns the secret, which is kept nowhere. Its rights never exceed its holder's role at the time of use."""
    actor.require_scope(Scope.ADMIN)
    if scope not in Scope.values:
        raise Invalid("scope", f"Choose one of: {', '.join(Scope.values)}.")
    secret = new_secret()
    with team_transaction(actor) as team:
        token = ApiToken.objects.create(
            membership=directory.own_membership(actor),
            agent=agent_named(team, agent_name),
            scope=scope,
            digest=digest_of(secret),
            last_characters=secret[-4:],
        )
        actor.event("token.issued", token.id, scope=scope, agent=str(token.agent_id)).save()
    return secret


def revoke_token(actor: Actor, token_id: UUID) -> None:
    actor.require_scope(Scope.ADMIN)
    with team_transaction(actor):
        if not directory.tokens(actor).filter(id=token_id).delete()[0]:
            raise NotFound("token")
        actor.event("token.revoked", token_id).save()


def agent_named(locked_team: Team, name: str) -> Agent:
    name = accept_name("agent_name", name, limit=NAME_LIMIT)
    return locked_team.agents.get_or_create(name__iexact=name, defaults={"name": name})[0]
