from datetime import timedelta

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from oauth2_provider.models import RefreshToken, clear_expired

from accounts.models import Connection

LONGEST_SIGN_IN = timedelta(minutes=10)


def end_dead_connections() -> None:
    """Those whose tokens were revoked or have lapsed, and those whose client never came for its tokens."""
    live = Exists(RefreshToken.objects.filter(token_family=OuterRef("token_family"), revoked=None))
    over = Q(token_family__isnull=False) | Q(created_at__lt=timezone.now() - LONGEST_SIGN_IN)
    Connection.objects.filter(over, ~live, kind=Connection.Kind.OAUTH).delete()


def clear_lapsed() -> None:
    clear_expired()
    end_dead_connections()
