"""The Capture pages. All but the team's switch is the person's own."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.db.models.functions import Left
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts import directory
from accounts.actors import Actor
from accounts.web.pages import page_of, posted, render_form, team_page
from brain.actions.preferences import change_preferences
from brain.drafting.model import has_model
from brain.recall.captures import capture_is_on, captures_saying, own_capture, transcript_of, words_shown
from brain.recall.spaces import access_of
from brain.text.fingerprints import text_hash
from brain.transfer import capturing
from brain.web.forms import ids_in
from foundation.forms import showing_refusals, text_field


class TranscriptForm(forms.Form):
    transcript = text_field("Paste a chat", rows=5, placeholder="User: Remember that invoices are due in 30 days.")
    chat_title = text_field("What it was about (optional)", required=False, autocomplete="off")


@team_page("GET", "POST")
def all_captures(request: HttpRequest, actor: Actor) -> HttpResponse:
    form, query = TranscriptForm(posted(request)), request.GET.get("q", "")
    if form.is_valid():
        with showing_refusals(form):
            # By how it starts, so that pasting it again once it has grown is the same chat.
            chat = f"pasted {text_hash(ascii(form.cleaned_data['transcript'][:200]))}"
            return redirect("capture", capturing.capture_chat(actor, chat=chat, **form.cleaned_data).uuid)
    context = {
        "is_on": capture_is_on(actor),
        "is_incognito": directory.own_membership(actor).is_incognito,
        "has_model": has_model(),
        "days": capturing.TRANSCRIPT_KEPT.days,
        "query": query,
        "page": page_of(request, captures_saying(actor, query=query).annotate(opening=Left("turns__0", 200))),
    }
    return render_form(request, "brain/captures/all.html", form, **context)


@team_page("GET", "POST")
def one(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    if request.method == "POST":
        (capturing.retry_capture if "retry" in request.POST else capturing.delete_transcript)(actor, id)
        return redirect("capture", id)
    capture, transcript, access = own_capture(actor, id), transcript_of(actor, id), access_of(actor)
    context = {
        "capture": capture,
        "findings": [(each, words_shown(actor, access, each)) for each in capture.findings.all()],
        "transcript": transcript,
        "opening": ": ".join(transcript[0]) if transcript else "",
        "deleted_at": capture.created_at + capturing.TRANSCRIPT_KEPT,
    }
    return render(request, "brain/captures/one.html", context)


@team_page("POST")
def switch(request: HttpRequest, actor: Actor) -> HttpResponse:
    change_preferences(actor, capture="on" in request.POST)
    return redirect("captures")


@team_page("POST")
def incognito(request: HttpRequest, actor: Actor) -> HttpResponse:
    chat, on = ids_in(request.POST, "chat").get("chat"), "on" in request.POST
    capturing.set_incognito(actor, on=on, chat=chat)
    messages.success(request, "Incognito. Its transcripts are deleted." if on and chat else "Saved.")
    return redirect("chat", chat) if chat else redirect("captures")
