"""A LangGraph agent that knows the team's facts and can propose new ones.

pip install ./client langgraph langchain-openai
export COMMONBRAIN_URL=http://127.0.0.1:8000 COMMONBRAIN_TOKEN=... OPENAI_API_KEY=... OPENAI_MODEL=...
python examples/langgraph_agent.py "From now on we release on Tuesdays."

Give it a token with the propose scope. Set OPENAI_BASE_URL to use another OpenAI-compatible server.
"""

import os
import sys
from uuid import uuid4

from commonbrain_client import Client, Problem
from langchain_core.messages import HumanMessage, SystemMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

brain = Client(os.environ["COMMONBRAIN_URL"], os.environ["COMMONBRAIN_TOKEN"])


@tool(parse_docstring=True)
def propose(text: str, topic: str, config: RunnableConfig) -> str:
    """Propose one lasting fact that the user stated. It waits for an admin: say it is proposed, never saved.

    Args:
        text: One statement that makes sense alone, in 500 characters at most.
        topic: A short heading. Reuse one from the team's memory where it fits.
    """
    # The thread is the chat. The model can't choose it, so it can't get more than five proposals waiting.
    thread = config["configurable"]
    try:
        return brain.propose(text, topic=topic, chat=thread["thread_id"], chat_title=thread.get("title"))["detail"]
    except Problem as refusal:
        return str(refusal)  # it tells the model what to do next


model = ChatOpenAI(model=os.environ["OPENAI_MODEL"]).bind_tools([propose])


def respond(state: MessagesState, config: RunnableConfig) -> MessagesState:
    # Fetched on each turn and kept out of the state, so that an edit or a forget holds from the next turn.
    latest = next(message for message in reversed(state["messages"]) if isinstance(message, HumanMessage))
    known = brain.prompt(latest.text, chat=config["configurable"]["thread_id"])["text"]
    system = SystemMessage(f"You are this team's assistant.\n\n{known}")
    return {"messages": [model.invoke([system, *state["messages"]])]}


agent = (
    StateGraph(MessagesState)
    .add_node(respond)
    .add_node("tools", ToolNode([propose]))
    .add_edge(START, "respond")
    .add_conditional_edges("respond", tools_condition)
    .add_edge("tools", "respond")
    .compile()
)

if __name__ == "__main__":
    message = " ".join(sys.argv[1:]) or input("You: ")
    thread = {"thread_id": str(uuid4()), "title": message[:60]}
    state = agent.invoke({"messages": [HumanMessage(message)]}, {"configurable": thread, "recursion_limit": 20})
    print(state["messages"][-1].text)
