from django.urls import path

from brain.web import facts, memory, preferences, proposals, records, reviewing, team

urlpatterns = [
    path("memory", memory.memory, name="memory"),
    path("memory/facts", facts.add, name="add_fact"),
    path("memory/facts/hints", facts.hints, name="hints"),
    path("memory/facts/<uuid:id>", facts.show, name="fact"),
    path("memory/facts/<uuid:id>/edit", facts.edit, name="edit_fact"),
    path("memory/facts/<uuid:id>/forget", facts.forget, name="forget_fact"),
    path("memory/facts/<uuid:id>/restore", facts.restore, name="restore_fact"),
    path("memory/facts/<uuid:id>/erase", facts.erase, name="erase_fact"),
    path("memory/proposals/mine", proposals.own, name="own_proposals"),
    path("memory/proposals/decide", reviewing.decide_many, name="decide_many"),
    path("memory/proposals/<uuid:id>", reviewing.card, name="proposal"),
    path("memory/proposals/<uuid:id>/approve", reviewing.approve, name="approve"),
    path("memory/proposals/<uuid:id>/edit", reviewing.edit, name="edit_proposal"),
    path("memory/proposals/<uuid:id>/dismiss", reviewing.dismiss, name="dismiss"),
    path("memory/proposals/<uuid:id>/withdraw", proposals.withdraw, name="withdraw"),
    path("memory/past", records.past, name="past"),
    path("memory/forget", records.forget_all, name="forget_all"),
    path("memory/gaps", preferences.gaps, name="gaps"),
    path("memory/gaps/switch", preferences.switch_gaps, name="switch_gaps"),
    path("memory/gaps/note", preferences.note_search, name="note_search"),
    path("chats", records.all_chats, name="chats"),
    path("chats/<uuid:id>", records.one_chat, name="chat"),
    path("agents/<uuid:id>", team.agent, name="agent"),
    path("team/audit", records.audit, name="audit"),
    path("team/alerts", preferences.alerts, name="alerts"),
    path("team/alerts/mail", preferences.switch_mail, name="switch_mail"),
    path("team/members/<uuid:id>/remove", team.removal, name="remove_member"),
]
