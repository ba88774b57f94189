"""The Python client for Commonbrain, a team's shared memory for AI agents."""

from commonbrain_client.client import Client
from commonbrain_client.errors import BrainError, NotSignedIn, Problem, Unreachable
from commonbrain_client.signin.logins import signed_in

__all__ = ["BrainError", "Client", "NotSignedIn", "Problem", "Unreachable", "signed_in"]
