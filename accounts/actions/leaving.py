"""What deleting leaves behind in tables that no foreign key leads to. brain.actions.deleting checks who may."""

from uuid import UUID

from allauth.account.internal.stagekit import LOGIN_SESSION_KEY
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db import connection
from django.db.models import QuerySet
from oauth2_provider.models import AccessToken, Grant, RefreshToken

from accounts.models import AuditEvent, Connection, Invitation, OutgoingMail, Person
from accounts.tokens import digest_of
from foundation.purging import purge

NOBODY = UUID(int=0)  # an audit row's subject, in place of a deleted person
AWAITING_PASSWORD = "awaiting_password"  # in a session: see accounts.web.sso


def end_connections(connections: QuerySet[Connection]) -> None:
    """With their OAuth codes and tokens, which would otherwise lie dead until they expired."""
    # Locked before their tokens, as a refresh locks them.
    digests = set(connections.select_for_update(of=["self"]).values_list("digest", flat=True))
    unused = [key for key, code in Grant.objects.values_list("id", "code") if digest_of(code) in digests]
    Grant.objects.filter(id__in=unused).delete()
    refresh = RefreshToken.objects.filter(token_family__in=connections.values("token_family"))
    AccessToken.objects.filter(refresh_token__in=refresh).delete()
    purge(refresh)
    connections.delete()


def remove_traces(person: Person) -> None:
    AuditEvent.objects.filter(person=person, is_private=True).delete()
    AuditEvent.objects.filter(subject=person.id).update(subject=NOBODY)
    for team, invited in Invitation.objects.filter(invited_by__person=person).values_list("team", "email"):
        OutgoingMail.objects.filter(team=team, recipient=invited).delete()  # it says who invites
    OutgoingMail.objects.filter(recipient=person.email).delete()
    Invitation.objects.filter(email=person.email).delete()
    Session.objects.filter(pk__in=[each.pk for each in Session.objects.iterator() if _is_of(each, person)]).delete()
    with connection.cursor() as cursor:  # allauth's counts, and the codes that it has seen used
        cursor.execute("DELETE FROM foundation_cache WHERE strpos(cache_key, %s) > 0", [str(person.id)])


def _is_of(session: Session, person: Person) -> bool:
    """Signed in, or half-way there."""
    held = session.get_decoded()
    ids = {held.get(SESSION_KEY), held.get(LOGIN_SESSION_KEY, {}).get("user_pk")}
    address = held.get(AWAITING_PASSWORD, {}).get("identity", {}).get("email")
    return bool(ids & {str(person.id), person.id.hex}) or address == person.email
