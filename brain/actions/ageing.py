"""What the passing of time changes. Fading and end dates need nothing done: they are read off the clock."""

from django.utils import timezone

from accounts.actors import Actor
from accounts.models import AuditEvent
from brain.actions.changes import BATCH, writing
from brain.actions.standing import rejudge
from brain.models import Fact, Receipt, Space


def let_reports_lapse() -> None:
    due = Fact.objects.filter(lapses_at__lte=timezone.now())
    for team_id in set(due.values_list("team", flat=True)):
        with writing(Actor.system(team_id)) as writer:
            facts = list(due.filter(team=team_id)[:BATCH])
            for fact in facts:
                rejudge(fact)
            for key in {fact.space_id for fact in facts}:
                writer.revise(key)


def delete_left_spaces() -> None:
    """The personal spaces of people who left, with every trace of what they held."""
    due = Space.objects.filter(delete_at__lte=timezone.now())
    for key, team_id, person_id in due.values_list("id", "team", "person"):
        with writing(Actor.system(team_id)):
            if due.filter(id=key).delete()[0]:  # unless they have just come back
                AuditEvent.objects.filter(team=team_id, person=person_id, is_private=True).delete()
                Receipt.objects.filter(chat__team=team_id, chat__person=person_id, is_private=True).delete()
