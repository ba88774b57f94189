"""How many proposals may wait. Call inside `writing`, whose lock makes the count hold under any concurrency."""

from accounts.models import Team
from brain.models import Chat, Source, State
from foundation.refusals import Conflict

MOST_WAITING_PER_CHAT = 5

_ADVICE = (
    "Nothing was saved, and rewording won't help. A slot frees when an admin decides on one, "
    "or when its proposer withdraws one under Your proposals."
)


def require_free_slot(team: Team, chat: Chat) -> None:
    """Imports wait as batches and come from no chat, so they don't count."""
    waiting = Source.objects.filter(fact__space__team=team, fact__state=State.WAITING, chat__person=chat.person_id)
    chats = list(waiting.values_list("chat", flat=True))
    if chats.count(chat.id) >= MOST_WAITING_PER_CHAT:
        raise Conflict(f"This chat already has {MOST_WAITING_PER_CHAT} proposals waiting. {_ADVICE}", code="chat_limit")
    # An agent can claim a new chat at will, so its person has a cap too.
    if len(chats) >= team.waiting_limit:
        raise Conflict(
            f"This person already has {len(chats)} proposals waiting in this team. {_ADVICE}", code="person_limit"
        )
