"""How the operator, at the server's command line, gets someone back in."""

from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.core import signing
from django.db import transaction

from accounts.actions.people import person_at
from accounts.models import Person
from foundation.links import public_link
from foundation.refusals import Conflict, NotFound

SIGN_IN_LINK_SECONDS = 15 * 60
_SALT = "sign-in"


def sign_in_link(email: str) -> str:
    """It holds the time of the last sign-in, so the next one ends it."""
    person = person_at(email)
    return public_link("enter_by_link", signing.dumps([person.id.hex, _last_sign_in(person)], salt=_SALT))


def person_for_link(key: str) -> Person:
    refusal = NotFound("sign-in link", "They work once, within 15 minutes.")
    try:
        person_id, last_sign_in = signing.loads(key, salt=_SALT, max_age=SIGN_IN_LINK_SECONDS)
    except signing.BadSignature:
        raise refusal from None
    person = Person.objects.filter(id=person_id).first()
    if person is None or _last_sign_in(person) != last_sign_in:
        raise refusal
    return person


def remove_second_factor(email: str) -> None:
    if not Authenticator.objects.filter(user=person_at(email)).delete()[0]:
        raise Conflict(f"{email} has no second factor.")


@transaction.atomic
def reset_sso(email: str) -> None:
    """Gives the account to whoever next proves its address at the provider. Its password, and so its sessions, end."""
    person = person_at(email)
    SocialAccount.objects.filter(user=person).delete()
    person.is_vouched_for = True
    person.set_unusable_password()
    person.save()


def _last_sign_in(person: Person) -> float | None:
    return person.last_login.timestamp() if person.last_login else None
