from functools import partial
from uuid import UUID

from rest_framework.request import Request
from rest_framework.response import Response

from brain.actions.proposing import Answer, propose_fact, suggest_fact, withdraw_proposal
from brain.actions.reviewing import approve_proposal, decide_proposals, dismiss_proposal, reopen_proposal
from brain.actions.twins import Outcome
from brain.api import inputs, outputs
from brain.api.endpoint import Endpoint
from brain.api.schema import PAGING, documented, page_of
from brain.recall.facts import fact_called
from brain.recall.proposals import own_proposals, waiting_proposals
from foundation.refusals import Refusal


class Proposals(Endpoint):
    @documented(
        "list_proposals",
        "List those waiting",
        "admin",
        {200: page_of(outputs.Proposal)},
        parameters=[inputs.QueueInput, *PAGING],
    )
    def get(self, request: Request) -> Response:
        return self.paged(
            waiting_proposals(self.actor, **self.parsed_for_review(inputs.QueueInput)),
            partial(outputs.proposal, self.access),
        )

    @documented(
        "propose",
        "Propose a fact",
        "propose",
        {201: outputs.Proposed, 200: outputs.Proposed},
        request=inputs.ProposalInput,
    )
    def post(self, request: Request) -> Response:
        """201 if it now waits; 200 with what became of the first, for a repeat; 409 `chat_limit` or `person_limit`."""
        asked = self.parsed(inputs.ProposalInput)
        if name := asked.pop("corrects", ""):
            asked["corrects"] = fact_called(self.actor, name).uuid
        return _answered(propose_fact(self.actor, **asked))


class Suggestion(Endpoint):
    @documented(
        "suggest_fact",
        "Propose a copy of a known fact, such as a personal one, to the team",
        "propose",
        {201: outputs.Proposed, 200: outputs.Proposed},
        request=inputs.SpaceInput,
    )
    def post(self, request: Request, id: UUID) -> Response:
        return _answered(suggest_fact(self.actor, id, **self.parsed(inputs.SpaceInput)))


class OwnProposals(Endpoint):
    @documented(
        "list_own_proposals",
        "See what became of your own",
        "propose",
        {200: page_of(outputs.OwnProposal)},
        parameters=[inputs.ChatInput, *PAGING],
    )
    def get(self, request: Request) -> Response:
        return self.paged(
            own_proposals(self.actor, **self.parsed(inputs.ChatInput)), outputs.own_proposal, ordering="-id"
        )


class Approval(Endpoint):
    @documented("approve", "Approve, with any edits", "admin", {200: outputs.SavedFact}, request=inputs.ApprovalInput)
    def post(self, request: Request, id: UUID) -> Response:
        """Without `replaces`, it replaces what the proposer said it corrects; with an empty list, both are kept.

        409 `stale_version`, with the `current` content, or `duplicate`.
        """
        return Response(self.saved(approve_proposal(self.actor, id, **self.parsed(inputs.ApprovalInput))))


class Dismissal(Endpoint):
    @documented("dismiss", "Dismiss", "admin", {200: outputs.Decided}, request=inputs.DismissalInput)
    def post(self, request: Request, id: UUID) -> Response:
        saved = dismiss_proposal(self.actor, id, **self.parsed(inputs.DismissalInput))
        return Response(outputs.decided(saved.fact, saved.masked))


class Withdrawal(Endpoint):
    @documented("withdraw", "Withdraw your own", "propose", {200: outputs.Decided}, request=None)
    def post(self, request: Request, id: UUID) -> Response:
        return Response(outputs.decided(withdraw_proposal(self.actor, id)))


class Reopening(Endpoint):
    @documented(
        "reopen", "Undo an approval or a dismissal", "admin", {200: outputs.Decided}, request=inputs.VersionInput
    )
    def post(self, request: Request, id: UUID) -> Response:
        """It waits again as it was proposed, if its chat has a free slot, and what it replaced comes back."""
        return Response(outputs.decided(reopen_proposal(self.actor, id, **self.parsed(inputs.VersionInput)).fact))


class Bulk(Endpoint):
    @documented(
        "decide_many",
        "Decide on many, each at its version",
        "admin",
        {200: outputs.Decisions},
        request=inputs.DecisionsInput,
    )
    def post(self, request: Request) -> Response:
        """Each `outcome` is the proposal's new state, or the code of its refusal."""
        asked = self.parsed(inputs.DecisionsInput)
        results = [
            {"id": seen.id, "outcome": result.code, "detail": result.message}
            if isinstance(result, Refusal)
            else {"id": seen.id, "outcome": result.fact.state, "masked": result.masked}
            for seen, result in zip(asked["proposals"], decide_proposals(self.actor, **asked), strict=True)
        ]
        return Response({"results": results})


def _answered(answer: Answer) -> Response:
    return Response(outputs.proposed(answer), 201 if answer.outcome == Outcome.PENDING else 200)
