from django.http import HttpRequest, HttpResponse
from django.template.response import SimpleTemplateResponse
from django.urls import resolve

from foundation.middleware import View


def rest_shortcut(respond: View) -> View:
    """REST has no use for the middleware after this one: static files, sessions, CSRF and messages."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not request.path_info.startswith("/api/"):
            return respond(request)
        match = request.resolver_match = resolve(request.path_info)
        response = match.func(request, **match.kwargs)
        return response.render() if isinstance(response, SimpleTemplateResponse) else response

    return middleware
