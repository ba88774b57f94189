"""What every page shares: who is acting, in which team, and how a refusal looks."""

from collections.abc import Callable
from functools import cache, wraps
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from django.contrib.auth.views import redirect_to_login
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils import timezone
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRefresh

from accounts.actors import Actor
from accounts.models import Membership, Person
from accounts.rates import spend
from foundation.refusals import Conflict, Refusal

View = Callable[..., HttpResponse]
CURRENT_TEAM = "team"
_zones = cache(available_timezones)


def is_htmx(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers


def _zone_of(request: HttpRequest) -> ZoneInfo | None:
    """The page's script leaves the reader's time zone in a cookie."""
    name = request.COOKIES.get("commonbrain_zone", "")
    return ZoneInfo(name) if name in _zones() else None


def open_page(*methods: str) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @require_http_methods([*methods, "HEAD"] if "GET" in methods else list(methods))
        @wraps(view)
        def page(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
            try:
                with timezone.override(_zone_of(request)):
                    return view(request, *args, **kwargs)
            except Refusal as refusal:
                if is_htmx(request):
                    return HttpResponse(
                        refusal.message, status=refusal.status, content_type="text/plain; charset=utf-8"
                    )
                context = {"message": refusal.message, "status": refusal.status}
                page = render_to_string("refused.html", context, request)
                return HttpResponse(page, status=refusal.status, headers=refusal.headers)

        page.methods = methods  # type: ignore[attr-defined]  # the permission tests want a row for each
        return page

    return decorate


def person_page(*methods: str) -> Callable[[View], View]:
    """The view is given the person who is signed in."""

    def decorate(view: View) -> View:
        @open_page(*methods)
        @wraps(view)
        def page(request: HttpRequest, **kwargs: Any) -> HttpResponse:
            if request.user.is_authenticated:
                return view(request, request.user, **kwargs)
            if is_htmx(request) and request.method == "GET":
                return HttpResponseClientRefresh()
            if is_htmx(request):
                raise Conflict("You have been signed out. Sign in again in another tab, so as to keep what you typed.")
            return redirect_to_login(request.get_full_path() if request.method == "GET" else "/")

        return page

    return decorate


def team_page(*methods: str) -> Callable[[View], View]:
    """The view is given the actor: the person who is signed in, in their current team."""

    def decorate(view: View) -> View:
        @person_page(*methods)
        @wraps(view)
        def page(request: HttpRequest, person: Person, **kwargs: Any) -> HttpResponse:
            membership = current_membership(request)
            if membership is None:
                return redirect("new_team")
            shown_team = request.POST.get("shown_team") or request.headers.get("Shown-Team")
            if shown_team and shown_team != str(membership.team_id):
                raise Conflict("You have switched teams since this page was loaded. Reload it, or switch back.")
            spend(actor := Actor.in_person(membership))
            return view(request, actor, **kwargs)

        return page

    return decorate


def memberships_of(request: HttpRequest) -> list[Membership]:
    if "memberships" not in vars(request):
        own = Membership.objects.filter(person=request.user.pk).select_related("team").order_by("created_at")
        vars(request)["memberships"] = list(own) if request.user.is_authenticated else []
    return vars(request)["memberships"]


def current_membership(request: HttpRequest) -> Membership | None:
    if not getattr(request, "user", None):  # DRF's pages, which know of no person
        return None
    memberships, chosen = memberships_of(request), request.session.get(CURRENT_TEAM)
    return max(memberships, key=lambda membership: str(membership.team_id) == chosen, default=None)


def enter_team(request: HttpRequest, membership: Membership) -> HttpResponse:
    """Makes one of their teams the current one, for someone who is signed in."""
    request.session[CURRENT_TEAM] = str(membership.team_id)
    return redirect("memory")


def posted(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None


def render_form(request: HttpRequest, template: str, form: BaseForm, **context: Any) -> HttpResponse:
    """422 is the one failure that htmx is set to show in place."""
    return render(request, template, {"form": form, **context}, status=422 if form.errors else 200)


def page_of(request: HttpRequest, rows: QuerySet[Any]) -> Page[Any]:
    return Paginator(rows, 50).get_page(request.GET.get("page"))
