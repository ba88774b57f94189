"""An agent on the `openai` client that knows the team's facts and can propose new ones.

pip install ./client openai
export COMMONBRAIN_URL=http://127.0.0.1:8000 COMMONBRAIN_TOKEN=... OPENAI_API_KEY=... OPENAI_MODEL=...
python examples/openai_agent.py "From now on we release on Tuesdays."

Give it a token with the propose scope. Set OPENAI_BASE_URL to use another OpenAI-compatible server.
"""

import os
import sys
from uuid import uuid4

from commonbrain_client import Client, Problem
from openai import OpenAI, pydantic_function_tool
from openai.types.chat import ChatCompletionMessageParam
from pydantic import BaseModel, Field, ValidationError

MOST_TURNS = 10


class Proposal(BaseModel):
    """Propose one lasting fact that the user stated. It waits for an admin: say it is proposed, never saved."""

    text: str = Field(description="One statement that makes sense alone, in 500 characters at most.")
    topic: str = Field(description="A short heading. Reuse one from the team's memory where it fits.")


def propose(brain: Client, arguments: str, *, chat: str, chat_title: str) -> str:
    try:
        given = Proposal.model_validate_json(arguments)
        return brain.propose(given.text, topic=given.topic, chat=chat, chat_title=chat_title)["detail"]
    except (Problem, ValidationError) as refusal:
        return str(refusal)  # it tells the model what to do next


def answer(brain: Client, message: str) -> str:
    model = OpenAI()
    chat = str(uuid4())  # one id for the whole conversation, since five proposals may wait in each
    messages: list[ChatCompletionMessageParam] = [
        {"role": "system", "content": f"You are this team's assistant.\n\n{brain.prompt(message, chat=chat)['text']}"},
        {"role": "user", "content": message},
    ]
    tools = [pydantic_function_tool(Proposal, name="propose")]
    for _ in range(MOST_TURNS):
        completion = model.chat.completions.create(model=os.environ["OPENAI_MODEL"], messages=messages, tools=tools)
        reply = completion.choices[0].message
        if not reply.tool_calls:
            return reply.content or ""
        messages.append(reply.to_dict())  # type: ignore[arg-type]
        for call in reply.tool_calls:
            assert call.type == "function"
            told = propose(brain, call.function.arguments, chat=chat, chat_title=message[:60])
            messages.append({"role": "tool", "tool_call_id": call.id, "content": told})
    raise RuntimeError(f"The model was still calling tools after {MOST_TURNS} turns.")


if __name__ == "__main__":
    brain = Client(os.environ["COMMONBRAIN_URL"], os.environ["COMMONBRAIN_TOKEN"])
    print(answer(brain, " ".join(sys.argv[1:]) or input("You: ")))
