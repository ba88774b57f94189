"""The Import and export pages."""

import io
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.actors import Actor
from accounts.web.pages import page_of, posted, render_form, team_page
from brain.recall.imports import imports, one_import, rows_of, waiting_batches, with_texts
from brain.recall.spaces import access_of
from brain.transfer import exporting, importing
from brain.transfer.readers import MOST_BYTES
from brain.transfer.staging import as_one_file
from brain.web.forms import space_field
from foundation.forms import showing_refusals, text_field
from foundation.refusals import Invalid


class ImportForm(forms.Form):
    text = text_field("Or paste text", rows=4, required=False, placeholder="- Invoices are due in 30 days.")

    def __init__(self, data: Any, *, actor: Actor, **options: Any) -> None:
        super().__init__(data, **options)
        self.fields["space"] = space_field(access_of(actor).kept)


@team_page("GET", "POST")
def all_imports(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = ImportForm(posted(request), actor=actor, initial={"space": request.GET.get("space")})
    if form.is_valid():
        with showing_refusals(form):
            files, pasted = request.FILES.getlist("file"), form.cleaned_data["text"]
            if bool(files) == bool(pasted):
                raise Invalid("file", "Choose a file or paste text" + (", not both." if files else "."))
            file, name = as_one_file(files) if files else (io.BytesIO(pasted.encode(errors="replace")), "")
            batch = importing.start_import(actor, file, name=name, space=form.cleaned_data["space"], dry_run=True)
            return redirect("import", batch.uuid)
    return render_form(
        request, "brain/transfer/all.html", form, page=page_of(request, imports(actor)), most_bytes=MOST_BYTES
    )


@team_page("GET", "POST")
def one(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    if request.method == "POST":
        return _act(request, actor, id, request.POST.get("action", ""))
    batch, outcome = one_import(actor, id), request.GET.get("outcome", "")
    if batch.due_at:
        return render(request, "brain/transfer/one.html", {"batch": batch, "is_stalled": importing.is_stalled(batch)})
    page = page_of(request, rows_of(actor, id, outcome=outcome))
    context = {"batch": batch, "page": page, "lines": with_texts(actor, page), "outcome": outcome}
    return render(request, "brain/transfer/one.html", context | {"waiting": dict(waiting_batches(actor)).get(batch)})


@team_page("GET")
def export(request: HttpRequest, actor: Actor) -> Any:
    asked = {name: request.GET[name] for name in ("format", "space") if name in request.GET}
    file, name, content_type = exporting.export(actor, **asked)
    return FileResponse(file, as_attachment=True, filename=name, content_type=content_type)


def _act(request: HttpRequest, actor: Actor, id: UUID, action: str) -> HttpResponse:
    if action == "discard":
        importing.discard_import(actor, id)
        messages.success(request, "Discarded. Nothing was added.")
        return redirect("imports")
    if action in ("known", "review"):
        importing.confirm_import(actor, id, review=action == "review")
    elif action in ("approve", "undo"):
        (importing.approve_import if action == "approve" else importing.undo_import)(actor, id)
    else:
        raise Invalid("form", "It has been tampered with. Reload the page.")
    return redirect("import", id)
