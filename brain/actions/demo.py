"""An invented coffee roastery to look around in."""

from dataclasses import replace
from typing import Any

from django.db import transaction

from accounts import directory
from accounts.actions.connections import issue_token
from accounts.actions.demo import create_demo_members, demo_members
from accounts.actors import Actor
from accounts.models import Membership, Scope
from brain.actions.curating import add_fact, add_facts
from brain.actions.proposing import propose_fact
from brain.actions.rating import rate_fact
from brain.actions.spaces import create_group
from brain.recall.facts import known_facts

FACTS = {
    "Customers": [
        "Wholesale customers order through the portal; we don't take orders by phone.",
        "A damaged bag is replaced at once, with no need to send it back.",
        "Support answers within one working day, and within two hours for cafés with a broken grinder.",
    ],
    "Engineering": [
        "The shop runs on Django and Postgres, and deploys from the main branch.",
        "We don't deploy after 15:00 on Fridays.",
        "Error E4417 means that the label printer is out of ribbon.",
    ],
    "Money": [
        "How much we charge cafés: €24 a kilo, or €21 from 20 kilos a month.",
        "Invoices go out on the first working day of the month and are due in 30 days.",
        "A discount above 10% needs the sales lead's approval.",
    ],
    "Roasting and shipping": [
        "We roast on Mondays and Thursdays, and ship the next morning.",
        "Espresso beans rest for seven days before a café should use them.",
        "Our courier is Redwing.",
    ],
    "Writing": [
        "We write to customers in plain British English, without exclamation marks.",
        "Tasting notes name three flavours at most.",
    ],
}
MORE: list[dict[str, Any]] = [
    {"text": "Never promise a delivery date that the courier has not confirmed.", "topic": "Customers", "pinned": True},
    {
        "kind": "procedure",
        "text": "Replace a damaged bag",
        "topic": "Customers",
        "details": "1. Ask for the order number.\n2. Send the same coffee with the next roast.\n3. Tell the courier.",
    },
    {"text": "Hotels pay in 60 days.", "topic": "Money", "tags": ["hotels"], "space": "Wholesale"},
    {"text": "Hotels order decaf in 250 g bags.", "topic": "Customers", "tags": ["hotels"], "space": "Wholesale"},
]
PROPOSALS = [
    {
        "agent": "Support assistant",
        "chat_title": "Late parcels this week",
        "text": "Our courier is now Bluefin.",
        "topic": "Roasting and shipping",
        "quote": "We moved to Bluefin on Monday, so the old tracking links are dead.",
        "corrects": "Our courier is Redwing.",
    },
    {
        "agent": "Coding agent",
        "chat_title": "Fix the checkout rounding",
        "text": "Prices are stored as whole cents, never as floats.",
        "topic": "Engineering",
    },
    {
        "agent": "Support assistant",
        "chat_title": "Quote for a hotel",
        "text": "A discount above 15% needs the sales lead's approval.",
    },
]


@transaction.atomic
def ensure_demo() -> list[Membership]:
    """The demo's admin and member. A demo that exists is left as its visitors left it."""
    if members := demo_members():
        return members
    members = create_demo_members()
    admin, member = map(Actor.in_person, members)
    add_facts(admin, [{"text": text, "topic": topic} for topic, texts in FACTS.items() for text in texts])
    create_group(admin, name="Wholesale", people=[each.person.email for each in members])
    add_facts(admin, MORE)
    add_fact(member, text="I prefer short answers.", space="personal")
    rate_fact(member, known_facts(member).get(text__startswith="Tasting").uuid, rating="outdated", note="We name four.")
    for name in {proposal["agent"] for proposal in PROPOSALS}:
        issue_token(member, agent_name=name, scope=Scope.PROPOSE)
    for proposal in PROPOSALS:
        fields = dict(proposal, chat=proposal["chat_title"])
        agent = directory.agents(member).get(name=fields.pop("agent"))
        corrected = known_facts(member).filter(text=fields.pop("corrects", "")).first()
        propose_fact(replace(member, agent_id=agent.id), corrects=corrected.uuid if corrected else None, **fields)
    return members
