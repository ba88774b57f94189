from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'none'; frame-ancestors 'none'"
)
# The API reference's library sets its styles inline. That page shows no user's text.
_POLICIES = {"/api/v1/docs": POLICY.replace("style-src 'self'", "style-src 'self' 'unsafe-inline'")}

View = Callable[[HttpRequest], HttpResponse]


def page_policy(respond: View) -> View:
    """Pages load nothing from elsewhere, can't be framed, and are kept by no cache."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = respond(request)
        response.headers.setdefault("Content-Security-Policy", _POLICIES.get(request.path_info, POLICY))
        response.headers.setdefault("Cache-Control", "private, no-store")
        return response

    return middleware
