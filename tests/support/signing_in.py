"""The steps of signing in, on Django's test client."""

import time
from urllib.parse import urlsplit

from allauth.mfa.totp.internal import auth
from django.test import Client

from accounts.actions import invitations
from accounts.models import Person

PASSWORD = "a long enough phrase"


def path_of(link):
    return urlsplit(link).path


def who(browser):
    """The address of whoever is signed in."""
    page = browser.get("/account")
    return page.context["user"].email if page.status_code == 200 else None


def by_password(email, password=PASSWORD, browser=None):
    browser = browser or Client()
    browser.answer = browser.post("/sign-in", {"login": email, "password": password})
    return browser


def by_provider(provider, email, browser=None, form=None, **claims):
    browser = browser or Client()
    provider.become(email, **claims)
    browser.answer = browser.get(provider.authorize(browser.post("/sso/start", form).url))
    return browser


def with_password(someone):
    someone.person.set_password(PASSWORD)
    someone.person.save()
    return someone.person.email


def signed_up(cast, email):
    """A browser of someone who typed an address that nobody verified."""
    browser, link = Client(), invitations.link_to(invitations.renew_team_link(cast.outsider.actor))
    browser.post(path_of(link), {"email": email, "name": "Somebody", "password": PASSWORD})
    return browser


def give_second_factor(email):
    return auth.TOTP.activate(Person.objects.get(email=email), auth.generate_totp_secret()).instance.data["secret"]


def code_for(secret):
    return auth.format_hotp_value(auth.hotp_value(secret, int(time.time()) // 30))
