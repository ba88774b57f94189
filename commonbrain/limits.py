"""How large a request may be."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from brain.transfer.readers import MOST_BYTES
from commonbrain.views import failure
from foundation.middleware import View

_UPLOADS = ("/api/v1/imports", "/imports")
_FORM_AROUND_A_FILE = 2**16


def body_limit(path: str) -> int:
    return MOST_BYTES + _FORM_AROUND_A_FILE if path in _UPLOADS else settings.DATA_UPLOAD_MAX_MEMORY_SIZE


def refuse_large_bodies(respond: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        limit = body_limit(request.path_info)
        if int(request.META.get("CONTENT_LENGTH") or 0) > limit:
            advice = " Split the file into smaller ones." * (request.path_info in _UPLOADS)
            return failure(request, 413, "too_large", f"This is over the limit of {limit // 2**20} MB.{advice}")
        return respond(request)

    return middleware
