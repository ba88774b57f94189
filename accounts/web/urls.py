from allauth.account import views as allauth
from allauth.mfa.recovery_codes import views as recovery_codes
from allauth.mfa.totp import views as totp
from django.urls import path, re_path

from accounts.web import account, connections, entering, sso, team
from accounts.web.sessions import by_password

urlpatterns = [
    path("setup/<key>", entering.setup, name="setup"),
    path("join/<key>", entering.join, name="join"),
    path("enter/<key>", entering.enter_by_link, name="enter_by_link"),
    path("demo/<key>", entering.enter_demo, name="enter_demo"),
    path("teams/new", entering.new_team, name="new_team"),
    path("teams/<uuid:id>/switch", entering.switch_team, name="switch_team"),
    path("team", team.your_team, name="team"),
    path("team/settings", team.team_settings, name="team_settings"),
    path("team/members/<uuid:id>/role", team.change_role, name="change_role"),
    path("team/invitations", team.invite, name="invitations"),
    path("team/invitations/link", team.renew_team_link, name="renew_team_link"),
    path("team/invitations/<uuid:id>/revoke", team.revoke_invitation, name="revoke_invitation"),
    path("connect", connections.connect, name="connect"),
    path("tokens", connections.tokens, name="tokens"),
    path("connections/<uuid:id>/end", connections.disconnect, name="disconnect"),
    path("account", account.account, name="account"),
    path("account/sign-in-again", account.sign_in_again, name="sign_in_again"),
    path("sso/start", sso.start, name="sso_start"),
    path("sso/callback", sso.callback, name="sso_callback"),
    path("sso/link", sso.link, name="sso_link"),
    # Of django-allauth's pages, only those that we use. It finds them by these names.
    path("sign-in", by_password(allauth.login, may_look=True), name="account_login"),
    path("sign-in/code", account.AskForCode.as_view(), name="mfa_authenticate"),
    path("account", account.account, name="mfa_index"),
    path("account/second-factor", totp.activate_totp, name="mfa_activate_totp"),
    path("account/second-factor/off", totp.deactivate_totp, name="mfa_deactivate_totp"),
    path("account/recovery-codes", recovery_codes.view_recovery_codes, name="mfa_view_recovery_codes"),
    path("account/recovery-codes/new", recovery_codes.generate_recovery_codes, name="mfa_generate_recovery_codes"),
    path("sign-out", allauth.logout, name="account_logout"),
    path("sign-up", by_password(allauth.signup), name="account_signup"),
    path("account/inactive", allauth.account_inactive, name="account_inactive"),
    path("password/change", by_password(allauth.password_change), name="account_change_password"),
    path("password/set", by_password(allauth.password_set), name="account_set_password"),
    path("password/forgotten", by_password(allauth.password_reset), name="account_reset_password"),
    path("password/sent", allauth.password_reset_done, name="account_reset_password_done"),
    path("password/done", allauth.password_reset_from_key_done, name="account_reset_password_from_key_done"),
    re_path(
        r"^password/reset/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)$",
        by_password(allauth.password_reset_from_key),
        name="account_reset_password_from_key",
    ),
]
