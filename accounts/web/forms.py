from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password

from accounts.actions.invitations import INVITED_ROLES
from accounts.actors import Actor
from accounts.models import Scope
from foundation.forms import text_field


class NameForm(forms.Form):
    name = text_field("Your name", autocomplete="name")


class NewPersonForm(NameForm):
    email = forms.EmailField(label="E-mail address", widget=forms.EmailInput({"autocomplete": "email"}))
    password = forms.CharField(
        strip=False,
        validators=[validate_password],
        help_text="At least 10 characters.",
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class PasswordForm(forms.Form):
    password = forms.CharField(
        strip=False, widget=forms.PasswordInput({"autocomplete": "current-password", "autofocus": True})
    )


class NewTeamForm(forms.Form):
    team_name = text_field("Team name", autocomplete="organization", autofocus=True)


class SetupForm(NewPersonForm, NewTeamForm):
    field_order = ["team_name"]


class TeamSettingsForm(forms.Form):
    name = text_field("Team name")
    waiting_limit = forms.IntegerField(
        label="Proposals that may wait per person", help_text="Across all of their chats. One chat can have five."
    )


class InviteForm(forms.Form):
    addresses = text_field("E-mail addresses", rows=3, help_text="Paste a list, with commas or line breaks between.")
    role = forms.ChoiceField(choices=[(role.value, role.label) for role in INVITED_ROLES])


class TokenForm(forms.Form):
    SCOPES = {
        Scope.PROPOSE.value: "Read and propose",
        Scope.READ.value: "Read only",
        Scope.ADMIN.value: "Admin: also approve, edit and forget",
    }

    agent_name = text_field("Agent", placeholder="Support assistant", list="agent-names", autocomplete="off")
    scope = forms.ChoiceField(label="What it may do", choices=SCOPES)

    def __init__(self, actor: Actor, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not actor.is_admin:
            own = {Scope.ADMIN.value: "Admin: also decide in your own space, and in groups that you review"}
            self.fields["scope"].widget.choices = list((self.SCOPES | own).items())
