from django.urls import path

from brain.web import facts, memory, proposals, team

urlpatterns = [
    path("memory", memory.memory, name="memory"),
    path("memory/facts", facts.add, name="add_fact"),
    path("memory/facts/<uuid:id>", facts.show, name="fact"),
    path("memory/facts/<uuid:id>/edit", facts.edit, name="edit_fact"),
    path("memory/facts/<uuid:id>/forget", facts.forget, name="forget_fact"),
    path("memory/proposals/mine", proposals.own, name="own_proposals"),
    path("memory/proposals/<uuid:id>/withdraw", proposals.withdraw, name="withdraw"),
    path("memory/proposals/<uuid:id>", proposals.card, name="proposal"),
    path("memory/proposals/<uuid:id>/approve", proposals.approve, name="approve"),
    path("memory/proposals/<uuid:id>/edit", proposals.edit, name="edit_proposal"),
    path("memory/proposals/<uuid:id>/dismiss", proposals.dismiss, name="dismiss"),
    path("agents/<uuid:id>", team.agent, name="agent"),
    path("team/members/<uuid:id>/remove", team.removal, name="remove_member"),
]
