"""The Topics and tags page."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.actors import Actor
from accounts.web.pages import posted, render_form, team_page
from brain.actions.renaming import rename_tag, rename_topic
from brain.recall.facts import known_facts, tags, topics
from brain.recall.spaces import access_of
from brain.text.drafts import Kind
from brain.text.fingerprints import fold_case
from brain.web.forms import RenamingForm
from foundation.forms import showing_refusals


@team_page("GET", "POST")
def vocabulary(request: HttpRequest, actor: Actor) -> HttpResponse:
    space, form = access_of(actor).named(request.GET.get("space", "")), RenamingForm(posted(request))
    if form.is_valid():
        with showing_refusals(form):
            rename = rename_tag if "tag" in request.POST else rename_topic
            messages.success(request, f"Changed {rename(actor, space=space.handle, **form.cleaned_data):,}.")
            return redirect(f"{request.path}?space={space.handle}")
    summaries = {fact.topic_key: fact for fact in known_facts(actor, space=space.handle, kind=Kind.SUMMARY)}
    return render_form(
        request,
        "brain/vocabulary.html",
        form,
        space=space,
        topics=[(topic, summaries.get(fold_case(topic.name))) for topic in topics(actor, space=space.handle)],
        tags=tags(actor, space=space.handle),
        profile=known_facts(actor, space=space.handle, kind=Kind.PROFILE).first(),
    )
