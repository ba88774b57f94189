from typing import Any
from urllib.parse import quote

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core.exceptions import ImmediateHttpResponse
from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from accounts.models import Person
from accounts.web.sessions import note_sign_in, signed_in_recently, too_many
from foundation.links import public_link


class AccountAdapter(DefaultAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return settings.OPEN_SIGNUP

    def get_reset_password_from_key_url(self, key: str) -> str:
        person, _, token = quote(key).partition("-")
        return public_link("account_reset_password_from_key", person, token)

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return public_link("account")

    def post_login(self, request: HttpRequest, user: Person, **login: Any) -> HttpResponse:
        note_sign_in(request, login["signal_kwargs"] or {})
        return super().post_login(request, user, **login)

    def is_reauthentication_required(self, *, app: str, **kwargs: Any) -> bool:
        return super().is_reauthentication_required(app=app, **kwargs) and not signed_in_recently(self.request)

    def get_reauthentication_methods(self, user: Person) -> list[dict[str, str]]:
        """Signing in again is the one proof that everyone can give, with or without a password."""
        return [{"id": "sign_in_again", "description": "Sign in again", "url": reverse("sign_in_again")}]

    def validation_error(self, code: str, *args: Any) -> ValidationError:
        """allauth would show these two on the form, with status 200."""
        if code in ("too_many_login_attempts", "rate_limited"):
            raise ImmediateHttpResponse(too_many(self.request, minutes=10))
        return super().validation_error(code, *args)
