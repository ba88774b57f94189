from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting

from foundation.refusals import Conflict, Invalid


class Renderer(TemplatesSetting):
    form_template_name = "components/form.html"
    field_template_name = "components/field.html"


def text_field(
    label: str, *, rows: int = 0, required: bool = True, help_text: str = "", **attrs: Any
) -> forms.CharField:
    """Has no maxlength, with which a browser would cut pasted text silently. The actions say what is too long."""
    attrs = {name.replace("_", "-"): value for name, value in attrs.items()}
    widget = forms.Textarea({"rows": rows, **attrs}) if rows else forms.TextInput(attrs)
    return forms.CharField(label=label, required=required, help_text=help_text, widget=widget)


@contextmanager
def showing_refusals(form: forms.BaseForm) -> Iterator[None]:
    """Puts an action's refusal on the form, so that the person keeps what they typed."""
    try:
        yield
    except Invalid as refusal:
        form.add_error(refusal.field if refusal.field in form.fields else None, refusal.cause)
    except Conflict as refusal:
        form.add_error(None, forms.ValidationError(refusal.message, code=refusal.code))


def required(form: forms.BaseForm) -> dict[str, Any]:
    """For a form of hidden fields, which has nowhere to show an error."""
    for field, errors in form.errors.items():
        raise Invalid(field, str(errors[0]))
    return form.cleaned_data
