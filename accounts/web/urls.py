from allauth.account import views as allauth
from django.urls import path, re_path

from accounts.web import connections, entering, team

urlpatterns = [
    path("setup/<key>", entering.setup, name="setup"),
    path("join/<key>", entering.join, name="join"),
    path("demo/<key>", entering.enter_demo, name="enter_demo"),
    path("teams/new", entering.new_team, name="new_team"),
    path("teams/<uuid:id>/switch", entering.switch_team, name="switch_team"),
    path("team", team.your_team, name="team"),
    path("team/delete-demo", entering.delete_demo, name="delete_demo"),
    path("team/settings", team.team_settings, name="team_settings"),
    path("team/members/<uuid:id>/role", team.change_role, name="change_role"),
    path("team/invitations", team.invite, name="invitations"),
    path("team/invitations/link", team.renew_team_link, name="renew_team_link"),
    path("team/invitations/<uuid:id>/revoke", team.revoke_invitation, name="revoke_invitation"),
    path("connect", connections.connect, name="connect"),
    path("tokens", connections.tokens, name="tokens"),
    path("connections/<uuid:id>/end", connections.disconnect, name="disconnect"),
    path("account", team.account, name="account"),
    # Of django-allauth's pages, only those that we use. It finds them by these names.
    path("sign-in", allauth.login, name="account_login"),
    path("sign-out", allauth.logout, name="account_logout"),
    path("sign-up", allauth.signup, name="account_signup"),
    path("account/inactive", allauth.account_inactive, name="account_inactive"),
    path("password/change", allauth.password_change, name="account_change_password"),
    path("password/set", allauth.password_set, name="account_set_password"),
    path("password/forgotten", allauth.password_reset, name="account_reset_password"),
    path("password/sent", allauth.password_reset_done, name="account_reset_password_done"),
    path("password/done", allauth.password_reset_from_key_done, name="account_reset_password_from_key_done"),
    re_path(
        r"^password/reset/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)$",
        allauth.password_reset_from_key,
        name="account_reset_password_from_key",
    ),
]
