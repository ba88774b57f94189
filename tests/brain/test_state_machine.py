"""Drives the REST API with random steps beside a plain model of what should be known."""

from dataclasses import dataclass

from django.db import transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from tests.support.cast import Someone, index

WORDS = ["alder", "birch", "cedar", "damson", "elder", "fig", "ginkgo", "hazel", "ivy", "juniper", "kapok", "larch"]
WORDS += ["maple", "nutmeg", "olive", "poplar"]
PADDING = " " + "~" * 470  # thirteen such facts overflow the prompt
SPELLINGS = st.sampled_from([str, str.upper, "- {}.".format, "  {}\u200b".format])
OUTCOMES = {"known": "already_known", "waiting": "already_pending", "dismissed": "dismissed_before"}
a_word, a_number = st.sampled_from(WORDS), st.integers(0, 100)


@dataclass
class Row:
    id: str
    state: str
    version: int = 1
    chat: str = ""


class Memory(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.savepoint = transaction.savepoint()
        self.admin, self.member = Someone("admin", "admin").api, Someone("member", "member").api
        self.rows, self.reworded = {}, set()

    def teardown(self):
        transaction.savepoint_rollback(self.savepoint)

    def words(self, state):
        return [word for word, row in self.rows.items() if row.state == state]

    def pick(self, state, number):
        word = self.words(state)[number % len(self.words(state))]
        return word, self.rows[word]

    def is_full(self, chat):
        return sum(self.rows[word].chat == chat for word in self.words("waiting")) == 5

    def repeat_outcome(self, word):
        if word in self.rows:
            return OUTCOMES.get(self.rows[word].state, "forgotten_before")
        return "forgotten_before" if word in self.reworded else None

    @rule(words=st.lists(a_word, max_size=8), spell=SPELLINGS, chat=st.sampled_from("ab"))
    def propose(self, words, spell, chat):
        for word in words:
            answer = self.member.propose(spell(word + PADDING), chat=chat).json()
            if outcome := self.repeat_outcome(word):
                assert answer["outcome"] == outcome
            elif self.is_full(chat):
                assert answer["code"] == "chat_limit"
            else:
                self.rows[word] = Row(answer["id"], "waiting", chat=chat)

    @precondition(lambda self: self.words("waiting"))
    @rule(number=a_number, decision=st.sampled_from(["approve", "dismiss", "withdraw"]), stale=st.booleans())
    def decide(self, number, decision, stale):
        word, row = self.pick("waiting", number)
        api = self.member if decision == "withdraw" else self.admin
        assert self.member.approve(row.id, row.version).status_code == 403
        answer = api.post(f"/proposals/{row.id}/{decision}", version=row.version + stale).json()
        if decision == "withdraw":
            del self.rows[word]
        elif stale:
            assert answer["code"] == "stale_version"
        else:
            row.state = "known" if decision == "approve" else "dismissed"

    @rule(word=a_word, spell=SPELLINGS)
    def add_by_hand(self, word, spell):
        answer = self.admin.post("/facts", text=spell(word + PADDING)).json()
        if word in self.words("known"):
            assert answer["code"] == "duplicate"
        else:
            assert word not in self.rows or answer["id"] == self.rows[word].id
            self.rows[word] = Row(answer["id"], "known", answer["version"])

    @rule(words=st.lists(a_word, max_size=6) | st.just(WORDS))
    def add_in_bulk(self, words):
        for word, result in zip(words, self.admin.add_all(word + PADDING for word in words), strict=True):
            assert result["outcome"] == (self.repeat_outcome(word) or "added")
            if result["outcome"] == "added":
                self.rows[word] = Row(result["id"], "known")

    @precondition(lambda self: self.words("known"))
    @rule(number=a_number, new=a_word, stale=st.booleans())
    def edit(self, number, new, stale):
        old, row = self.pick("known", number)
        answer = self.admin.edit({"id": row.id, "version": row.version - stale}, text=new + PADDING).json()
        if stale or (new != old and new in self.rows):
            assert answer["code"] == ("stale_version" if stale else "duplicate")
        else:
            row.version = answer["version"]
            self.rows[new] = self.rows.pop(old)
            self.reworded.add(old)

    @precondition(lambda self: self.words("known"))
    @rule(number=a_number)
    def forget(self, number):
        _, row = self.pick("known", number)
        assert self.admin.forget({"id": row.id}).status_code == 204
        row.state = "forgotten"

    @precondition(lambda self: self.words("dismissed"))
    @rule(number=a_number)
    def undo_a_dismissal(self, number):
        _, row = self.pick("dismissed", number)
        answer = self.admin.post(f"/proposals/{row.id}/reopen", version=row.version).json()
        if self.is_full(row.chat):
            assert answer["code"] == "chat_limit"
        else:
            row.state = "waiting"

    @precondition(lambda self: self.words("forgotten"))
    @rule(number=a_number)
    def undo_a_forget(self, number):
        _, row = self.pick("forgotten", number)
        assert self.admin.post(f"/facts/{row.id}/restore", version=row.version).status_code == 200
        row.state = "known"

    @rule()
    def let_the_worker_run(self):
        index()

    @invariant()
    def every_read_shows_exactly_what_is_known(self):
        known = {self.rows[word].id for word in self.words("known")}

        def ids(api, path, **query):
            return {row["id"] for row in api.get(path, **query).json()["results"]}

        assert ids(self.member, "/facts") == known
        assert ids(self.member, "/search", q=" ".join(WORDS), mode="keyword") == known
        assert ids(self.member, "/search", q="trees", mode="vector") <= known
        assert ids(self.admin, "/proposals") == {self.rows[word].id for word in self.words("waiting")}
        prompt = self.member.prompt()
        assert set(prompt["facts"]) <= known
        assert (len(prompt["facts"]), prompt["omitted"]) == (min(len(known), 12), max(len(known) - 12, 0))
        assert len(prompt["text"]) <= 6000
        assert {line.split()[1].lower() for line in prompt["text"].splitlines()[2:-1]} <= set(self.words("known"))
        assert self.admin.prompt() == prompt


def test_the_rules_hold_after_any_sequence_of_steps(db):
    run_state_machine_as_test(Memory, settings=settings(max_examples=12, stateful_step_count=25))
