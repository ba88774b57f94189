from typing import Any

from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from accounts.actors import Actor
from accounts.tokens import bearer_token
from brain.recall.spaces import actor_for_token


class BearerToken(BaseAuthentication):
    """Puts the token's actor in `request.auth`. What the actor may do is for the reads and writes to say."""

    def authenticate(self, request: Request) -> tuple[None, Actor] | None:
        secret = bearer_token(request.META.get("HTTP_AUTHORIZATION", ""))
        if not secret:
            return None
        if actor := actor_for_token(secret):
            return None, actor
        raise AuthenticationFailed("This token is not valid. It may have expired, or been revoked.")

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class HasActor(BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        return request.auth is not None
