from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

# Styles may be inline because the API reference's library sets them so. Scripts never may.
POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "object-src 'none'; base-uri 'none'; frame-ancestors 'none'"
)

View = Callable[[HttpRequest], HttpResponse]


def page_policy(respond: View) -> View:
    """Pages load nothing from elsewhere, can't be framed, and are kept by no cache."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = respond(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        response.headers.setdefault("Cache-Control", "private, no-store")
        return response

    return middleware
