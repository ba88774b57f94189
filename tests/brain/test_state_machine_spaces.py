"""Random steps across spaces, beside a plain model of who should see what."""

from django.db import transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from brain.actions.notebook import write_notes
from brain.models import Fact, Posting, Space, State, Vector, VectorJob
from tests.support.cast import Cast, index

WORDS = ["alder", "birch", "cedar", "damson"]
PEOPLE = ["admin", "member", "colleague"]
a_word, a_person, a_number = st.sampled_from(WORDS), st.sampled_from(PEOPLE), st.integers(0, 100)
a_space = st.sampled_from(["team", "Lab", "agent", "personal"])


class Spaces(RuleBasedStateMachine):
    """A place is a space, with a personal or an agent's space named after its person."""

    def __init__(self):
        super().__init__()
        self.savepoint = transaction.savepoint()
        self.cast = Cast()
        self.people = {name: getattr(self.cast, name) for name in PEOPLE}
        self.hands = {name: someone.token("admin", agent=name) for name, someone in self.people.items()}
        self.agents = {name: someone.token("propose", agent=name) for name, someone in self.people.items()}
        self.cast.group("Lab")
        self.seats, self.proposers, self.rows = {}, {}, {}  # rows: by id, the place, the word and the state

    def teardown(self):
        transaction.savepoint_rollback(self.savepoint)

    def place(self, person, space):
        return f"{space} {person}" if space in ("agent", "personal") else space

    def draws_on(self, person, place):
        return place == "team" or place.endswith(person) or (place == "Lab" and person in self.seats)

    def keeps(self, person, place):
        return place == f"personal {person}" or (person == "admin" and not place.startswith("personal"))

    def reviews(self, person, place):
        return self.keeps(person, place) or (place == "Lab" and self.seats.get(person, False))

    def ids(self, state):
        return [id for id, row in self.rows.items() if row[2] == state]

    def twin(self, place, word):
        return next((id for id, row in self.rows.items() if row[:2] == [place, word]), None)

    def version(self, id):
        return Fact.objects.get(uuid=id).version

    def expect_known(self, response, *, allowed, place, word, leaving=None):
        twin = self.twin(place, word)
        if not allowed:
            assert response.status_code in (400, 403, 404)
        elif twin and twin != leaving and self.rows[twin][2] == "known":
            assert response.json()["code"] == "duplicate"
        else:
            if leaving and self.rows[leaving][2] == "waiting":
                del self.rows[leaving]
            elif leaving:
                self.rows[leaving][2] = "forgotten"
            self.rows[response.json()["id"]] = [place, word, "known"]

    @rule(seats=st.dictionaries(a_person, st.booleans()))
    def reseat(self, seats):
        emails = {self.people[name].person.email: reviews for name, reviews in seats.items()}
        reviewers = [email for email, reviews in emails.items() if reviews]
        assert self.hands["admin"].patch("/spaces/Lab", people=list(emails), reviewers=reviewers).status_code == 200
        self.seats = seats

    @rule(person=a_person, space=a_space, word=a_word)
    def propose(self, person, space, word):
        place, response = self.place(person, space), self.agents[person].propose(word, space=space, chat=word)
        if not self.draws_on(person, place):
            assert response.status_code == 404
        elif self.twin(place, word):
            assert response.status_code == 200
        else:
            self.rows[response.json()["id"]] = [place, word, "waiting"]
            self.proposers[response.json()["id"]] = person

    @rule(person=st.sampled_from(["admin", *PEOPLE]), space=a_space, word=a_word)
    def add(self, person, space, word):
        place, response = self.place(person, space), self.hands[person].post("/facts", text=word, space=space)
        self.expect_known(response, allowed=self.keeps(person, place), place=place, word=word)

    @precondition(lambda self: self.ids("waiting"))
    @rule(person=a_person, number=a_number, space=st.none() | a_space)
    def approve(self, person, number, space):
        id = self.ids("waiting")[number % len(self.ids("waiting"))]
        origin, word, _ = self.rows[id]
        place = self.place(person, space) if space else origin
        response = self.hands[person].approve(id, self.version(id), space=space)
        is_theirs = not place.startswith("personal") or self.proposers[id] == person
        allowed = self.reviews(person, origin) and self.reviews(person, place) and is_theirs
        self.expect_known(response, allowed=allowed, place=place, word=word, leaving=id)

    @precondition(lambda self: self.ids("known"))
    @rule(person=st.sampled_from(["admin", *PEOPLE]), number=a_number, space=a_space)
    def move(self, person, number, space):
        id = self.ids("known")[number % len(self.ids("known"))]
        (origin, word, _), place = self.rows[id], self.place(person, space)
        response = self.hands[person].edit({"id": id, "version": self.version(id)}, space=space)
        allowed = self.keeps(person, origin) and self.keeps(person, place)
        self.expect_known(response, allowed=allowed, place=place, word=word, leaving=id)

    @rule(person=a_person, space=a_space, erase=st.booleans())
    def clear(self, person, space, erase):
        place, mark = self.place(person, space), self.hands[person].get(f"/spaces/{space}/contents").json().get("mark")
        response = self.hands[person].post(f"/spaces/{space}/clear", mark=mark or "none", erase=erase)
        assert (response.status_code == 200) == self.keeps(person, place)
        for id, row in list(self.rows.items()):
            if response.status_code == 200 and row[0] == place:
                if erase:
                    del self.rows[id]
                elif row[2] == "known":
                    row[2] = "forgotten"

    @rule()
    def let_the_worker_run(self):
        index()
        write_notes()

    @invariant()
    def everyone_sees_exactly_their_spaces(self):
        def ids(api, path, **query):
            return {row["id"] for row in api.get(path, **query).json().get("results", [])}

        for person, agent in self.agents.items():
            drawn = {id for id in self.ids("known") if self.draws_on(person, self.rows[id][0])}
            kept = {id for id in self.ids("known") if self.keeps(person, self.rows[id][0])}
            assert set(agent.prompt()["facts"]) == ids(agent, "/facts") == drawn
            assert ids(agent, "/search", q=" ".join(WORDS), mode="keyword") == drawn
            assert ids(agent, "/search", q="trees", mode="vector") <= drawn
            assert ids(self.hands[person], "/facts") == drawn | kept
            waiting = ids(self.hands[person], "/proposals") | ids(self.hands[person], "/proposals", space="personal")
            assert waiting == {id for id in self.ids("waiting") if self.reviews(person, self.rows[id][0])}

    @invariant()
    def what_search_reads_is_in_the_facts_own_space(self):
        known = set(Fact.objects.filter(state=State.KNOWN).values_list("id", "space"))
        assert set(Posting.objects.values_list("fact", "space")) == known
        assert {row for table in (Vector, VectorJob) for row in table.objects.values_list("fact", "space")} == known
        for key, count in Space.objects.values_list("id", "known"):
            assert count == sum(space == key for _, space in known)


def test_spaces_stay_apart_after_any_sequence_of_steps(db):
    run_state_machine_as_test(Spaces, settings=settings(max_examples=8, stateful_step_count=25))
