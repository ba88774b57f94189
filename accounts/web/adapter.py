from urllib.parse import quote

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.http import HttpRequest

from foundation.links import public_link


class AccountAdapter(DefaultAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return settings.OPEN_SIGNUP

    def get_reset_password_from_key_url(self, key: str) -> str:
        person, _, token = quote(key).partition("-")
        return public_link("account_reset_password_from_key", person, token)

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return public_link("account")
