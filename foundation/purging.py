"""Deleting many rows without loading them."""

from typing import Any

from django.db.models import CASCADE, SET_NULL, QuerySet
from django.db.models.deletion import get_candidate_relations_to_delete


def purge(rows: QuerySet[Any]) -> None:
    """As `rows.delete()`, which reads every row that others refer to into memory. This sends no signals.

    Call it in a transaction. What refers to the rows goes first, so they must not be chosen by way of that.
    """
    if not rows.exists():
        return
    relation: Any
    for relation in get_candidate_relations_to_delete(rows.model._meta):
        referring = relation.related_model._base_manager.filter(**{f"{relation.field.name}__in": rows})
        if relation.on_delete is CASCADE:
            purge(referring)
        elif relation.on_delete is SET_NULL:
            referring.update(**{relation.field.name: None})
    rows._raw_delete(rows.db)
