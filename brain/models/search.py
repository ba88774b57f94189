"""What search reads. All of it can be made again from the known facts."""

from django.db import models
from django.utils import timezone
from pgvector.django import HalfVectorField

from accounts.models import Team
from brain.models.facts import Fact
from brain.models.spaces import Space


class SearchRow(models.Model):
    """These rows outnumber the facts many times, so they skip the foreign-key checks that would double a write."""

    team = models.ForeignKey(Team, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False)
    space = models.ForeignKey(Space, models.CASCADE, related_name="+", db_constraint=False, db_index=False)

    class Meta:
        abstract = True


class Term(SearchRow):
    """A space's vocabulary, with the number of known facts that hold each term."""

    pk = models.CompositePrimaryKey("space", "term")
    term = models.TextField(db_collation="C")
    facts = models.IntegerField()


class Posting(SearchRow):
    # With the weight in the key, a keyword search reads the index alone.
    pk = models.CompositePrimaryKey("space", "term", "fact", "weight")
    term = models.TextField(db_collation="C")
    fact = models.ForeignKey(Fact, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False)
    weight = models.SmallIntegerField(help_text="How much of the fact this term is, in thousandths.")


class Vector(SearchRow):
    pk = models.CompositePrimaryKey("fact", "model")
    fact = models.ForeignKey(Fact, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False)
    model = models.TextField(db_collation="C")
    text_hash = models.CharField(max_length=32)
    embedding = HalfVectorField()
    words = models.BinaryField(help_text="A vector for each word: see brain.embeddings.words.")

    class Meta:
        indexes = [models.Index(name="vector_by_space", fields=["space", "model"])]


class VectorJob(SearchRow):
    """A vector that is owed. A worker takes a job by moving `due_at` on, so a dead worker's job comes round again."""

    fact = models.OneToOneField(Fact, models.DO_NOTHING, related_name="+", db_constraint=False)
    due_at = models.DateTimeField(null=True, default=timezone.now, help_text="None once the model has refused it.")
    failures = models.SmallIntegerField(db_default=0)

    class Meta:
        indexes = [models.Index(name="job_by_team", fields=["team", "due_at"])]


class ReviewVector(SearchRow):
    fact = models.OneToOneField(Fact, models.CASCADE, primary_key=True, related_name="review_vector")
    model = models.TextField(db_collation="C")
    embedding = HalfVectorField(null=True, help_text="None if the model refused the text.")

    class Meta:
        indexes = [models.Index(name="review_vector_by_space", fields=["space", "-fact"])]
