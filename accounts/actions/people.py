"""How a person comes to exist, and gets back in."""

from typing import Any
from uuid import uuid4

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.conf import settings
from django.core import signing
from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import IntegrityError, connection, transaction

from accounts.actions.teams import create_team
from accounts.models import Membership, Person
from accounts.models.people import NAME_LIMIT
from foundation.links import public_link
from foundation.refusals import Conflict, Invalid, NotFound
from foundation.text.intake import accept_name

EMAIL_LIMIT = 254
SETUP_LINK_SECONDS = 24 * 3600
_SETUP = "setup"


def accept_email(raw: str, field: str = "email") -> str:
    email = raw.strip().lower()
    try:
        validate_email(email)
    except ValidationError:
        raise Invalid(field, f"{raw[:80]!r} is not an e-mail address.") from None
    if len(email) > EMAIL_LIMIT:
        raise Invalid(field, f"An address can have {EMAIL_LIMIT} characters at most.")
    return email


def person_at(email: str) -> Person:
    if person := Person.objects.filter(email=accept_email(email)).first():
        return person
    raise NotFound("person")


def passwords_work() -> bool:
    return not (settings.OIDC and settings.OIDC.is_required)


def create_person(*, email: str, name: str, password: str | None, **more: Any) -> Person:
    """Only the operator and single sign-on make a person without a password, and both vouch for the address."""
    person = Person(email=accept_email(email), name=name and accept_name("name", name, limit=NAME_LIMIT), **more)
    person.set_password(password)
    person.is_vouched_for = password is None
    try:
        with transaction.atomic():
            person.save()
    except IntegrityError:
        raise Invalid("email", "This address already has an account. Sign in with it.") from None
    return person


def rename(person: Person, *, name: str) -> None:
    person.name = accept_name("name", name, limit=NAME_LIMIT)
    person.save(update_fields=["name"])


def setup_link() -> str | None:
    """The link that makes the first owner, for as long as nobody has used one."""
    if Person.objects.filter(is_operator=True).exists():
        return None
    return public_link("setup", signing.dumps(cache.get(_SETUP), salt=_SETUP))


def check_setup_key(key: str) -> None:
    try:
        last_use = signing.loads(key, salt=_SETUP, max_age=SETUP_LINK_SECONDS)
    except signing.BadSignature:
        raise NotFound("set-up link", "They last a day; `commonbrain prepare` prints a new one.") from None
    if setup_link() is None or last_use != cache.get(_SETUP):
        raise NotFound("set-up link", "It has been used.")


@transaction.atomic
def set_up(key: str, *, team_name: str, email: str, name: str, password: str | None = None) -> Membership:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtext(%s))", [_SETUP])
    check_setup_key(key)
    cache.set(_SETUP, uuid4().hex, None)  # or deleting the operator's account would bring this link back
    # Whoever holds this link can read the server's console, so they may claim an account that `provision` made.
    person = Person.objects.filter(email=accept_email(email)).first() or create_person(
        email=email, name="", password=None
    )
    rename(person, name=name)
    person.is_operator = True
    person.set_password(password)
    person.save()
    return create_team(person, name=team_name)


def password_reset_link(email: str) -> str:
    if not passwords_work():
        raise Conflict("Single sign-on is required, so a password lets nobody in. Use `commonbrain sign-in-link`.")
    person = person_at(email)
    key = default_token_generator.make_token(person)
    return public_link("account_reset_password_from_key", user_pk_to_url_str(person), key)
