from django.urls import path

from accounts.oauth import consent, endpoints

urlpatterns = [
    path(".well-known/oauth-protected-resource", endpoints.resource_metadata),
    path(".well-known/oauth-protected-resource/mcp", endpoints.resource_metadata, name="oauth_resource"),
    path(".well-known/oauth-authorization-server", endpoints.server_metadata),
    path("oauth/register", endpoints.register, name="oauth_register"),
    path("oauth/authorize", consent.authorize, name="oauth_authorize"),
    path("oauth/token", endpoints.token, name="oauth_token"),
    path("oauth/revoke", endpoints.revoke, name="oauth_revoke"),
]
