import uuid

import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
import pgvector.django.halfvec
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        pgvector.django.VectorExtension(),
        migrations.CreateModel(
            name="Fact",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.CharField(max_length=500)),
                ("topic", models.CharField(max_length=60)),
                ("details", models.CharField(blank=True, max_length=8000)),
                (
                    "tags",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=40), default=list, size=None
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("fact", "Fact"),
                            ("procedure", "Procedure"),
                            ("summary", "Summary"),
                            ("profile", "Profile"),
                        ],
                        default="fact",
                        max_length=10,
                    ),
                ),
                ("pinned", models.BooleanField(default=False)),
                ("ends_at", models.DateTimeField(null=True)),
                ("review_at", models.DateTimeField(null=True)),
                ("fingerprint", models.CharField(db_collation="C", max_length=32)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("uuid", models.UUIDField(default=uuid.uuid4, unique=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("known", "Known"),
                            ("dismissed", "Dismissed"),
                            ("forgotten", "Forgotten"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        max_length=10,
                    ),
                ),
                ("version", models.PositiveIntegerField(default=0)),
                (
                    "topic_key",
                    models.TextField(db_collation="C", help_text="The topic without letter case, for grouping."),
                ),
                (
                    "tag_keys",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), default=list, size=None),
                ),
                (
                    "name_key",
                    models.TextField(
                        blank=True, db_collation="C", help_text="A space knows one of each, but for facts."
                    ),
                ),
                (
                    "standing",
                    models.FloatField(
                        default=0, help_text="When it was last vouched for or sought. Higher goes in first."
                    ),
                ),
                (
                    "verdict",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("preferred", "preferred"),
                            ("tentative", "tentative"),
                            ("contested", "contested · verify"),
                            ("dead_end", "dead end"),
                        ],
                        max_length=10,
                    ),
                ),
                ("proved_until", models.DateTimeField(help_text="It is an insight until then.", null=True)),
                (
                    "dead_since",
                    models.DateTimeField(help_text="Set while it is out of the prompt as a dead end.", null=True),
                ),
                (
                    "reported_at",
                    models.DateTimeField(
                        help_text="Of the latest report against it that waits for a ruling.", null=True
                    ),
                ),
                ("lapses_at", models.DateTimeField(help_text="When one of its reports stops counting.", null=True)),
                (
                    "terms",
                    models.TextField(
                        blank=True, help_text="What it is filed under while known: see brain.text.entries."
                    ),
                ),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "replaced_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="replaced",
                        to="brain.fact",
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="accounts.team"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ModelState",
            fields=[
                (
                    "key",
                    models.TextField(
                        help_text="The provider, its address and the model.", primary_key=True, serialize=False
                    ),
                ),
                (
                    "centre",
                    models.BinaryField(default=b"", help_text="Of a remote model: see brain.embeddings.centre."),
                ),
                (
                    "trouble",
                    models.TextField(
                        blank=True,
                        choices=[
                            ("model_missing", "Model Missing"),
                            ("unreachable", "Unreachable"),
                            ("failing", "Failing"),
                        ],
                    ),
                ),
                ("cause", models.TextField(blank=True)),
                (
                    "work",
                    models.TextField(blank=True, choices=[("connecting", "Connecting"), ("installing", "Installing")]),
                ),
                ("percent", models.SmallIntegerField(default=0, help_text="Of an installation.")),
                (
                    "due_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="When a worker next sees to the model.", null=True
                    ),
                ),
                (
                    "turn",
                    models.IntegerField(default=0, help_text="Raised to take the work away from whoever is at it."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Preferences",
            fields=[
                (
                    "team",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="preferences",
                        serialize=False,
                        to="accounts.team",
                    ),
                ),
                ("webhook_url", models.CharField(blank=True, max_length=500)),
                ("webhook_secret", models.CharField(blank=True, max_length=60)),
                ("gaps_since", models.DateTimeField(help_text="When gaps were turned on, while they are.", null=True)),
                ("captures", models.BooleanField(default=False, help_text="Conversations may be sent in.")),
                ("upkeeps", models.BooleanField(default=True, help_text="Upkeep runs each week.")),
            ],
        ),
        migrations.CreateModel(
            name="Chat",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("uuid", models.UUIDField(default=uuid.uuid4, unique=True)),
                (
                    "key",
                    models.CharField(
                        help_text="A hash of the caller's id for it, which could be anything.", max_length=32
                    ),
                ),
                (
                    "is_named",
                    models.BooleanField(help_text="False for the default chat, which takes the calls that name none."),
                ),
                ("title", models.CharField(blank=True, max_length=200)),
                (
                    "is_incognito",
                    models.BooleanField(db_default=False, default=False, help_text="It is never captured."),
                ),
                ("last_call_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "agent",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="accounts.agent"
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="accounts.team",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Capture",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("uuid", models.UUIDField(default=uuid.uuid4, unique=True)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now, null=True)),
                ("error", models.CharField(blank=True, max_length=500)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("title", models.CharField(blank=True, max_length=200)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("incognito", "Incognito"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "turns",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(),
                        default=list,
                        help_text='Masked, each as "role: text", for a few days.',
                        size=None,
                    ),
                ),
                (
                    "turn_hashes",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(),
                        default=list,
                        help_text="So that a chat sent again is read only on.",
                        size=None,
                    ),
                ),
                ("parts_read", models.IntegerField(default=0, help_text="By the background model.")),
                ("failures", models.IntegerField(default=0)),
                (
                    "agent",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="accounts.agent"
                    ),
                ),
                (
                    "membership",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="accounts.membership"
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="accounts.team"
                    ),
                ),
                (
                    "chat",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="captures", to="brain.chat"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="ReviewVector",
            fields=[
                (
                    "fact",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="review_vector",
                        serialize=False,
                        to="brain.fact",
                    ),
                ),
                ("model", models.TextField(db_collation="C")),
                (
                    "embedding",
                    pgvector.django.halfvec.HalfVectorField(help_text="None if the model refused the text.", null=True),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                (
                    "fact",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="source",
                        serialize=False,
                        to="brain.fact",
                    ),
                ),
                ("chat_title", models.CharField(blank=True, max_length=200)),
                ("quote", models.CharField(blank=True, max_length=2000)),
                ("is_drafted", models.BooleanField(default=False, help_text="By the background model, in upkeep.")),
                ("dismissal_reason", models.CharField(blank=True, max_length=500)),
            ],
        ),
        migrations.CreateModel(
            name="Use",
            fields=[
                (
                    "fact",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="use",
                        serialize=False,
                        to="brain.fact",
                    ),
                ),
                ("times", models.PositiveBigIntegerField()),
                ("last_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Echo",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="accounts.team"
                    ),
                ),
                (
                    "fact",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="brain.fact"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("uuid", models.UUIDField(default=uuid.uuid4, unique=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("duplicate", "These say the same"),
                            ("conflict", "These may conflict"),
                            ("refile", "This may belong under another topic"),
                        ],
                        max_length=10,
                    ),
                ),
                ("topic", models.CharField(blank=True, max_length=60)),
                ("wordings", models.TextField(help_text="The facts' fingerprints when it was proposed.")),
                ("is_waiting", models.BooleanField(default=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "team",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="accounts.team",
                    ),
                ),
                (
                    "fact",
                    models.ForeignKey(
                        help_text="The newer, of two.",
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="brain.fact",
                    ),
                ),
                (
                    "other",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="brain.fact"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Finding",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.CharField(blank=True, max_length=500)),
                ("topic", models.CharField(blank=True, max_length=60)),
                ("quote", models.CharField(blank=True, max_length=2000)),
                ("is_personal", models.BooleanField()),
                (
                    "outcome",
                    models.CharField(default="held", help_text="Held, or what proposing it answered.", max_length=20),
                ),
                (
                    "capture",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="findings", to="brain.capture"
                    ),
                ),
                (
                    "fact",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="brain.fact"
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="accounts.team"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Gap",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("day", models.DateField()),
                ("fingerprint", models.CharField(max_length=32)),
                ("text", models.CharField(max_length=200)),
                ("times", models.PositiveIntegerField(default=0)),
                (
                    "team",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="accounts.team",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("uuid", models.UUIDField(default=uuid.uuid4, unique=True)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now, null=True)),
                ("error", models.CharField(blank=True, max_length=500)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "is_private",
                    models.BooleanField(default=False, help_text="Some of it is for its person's own space."),
                ),
                ("name", models.CharField(max_length=200)),
                ("for_review", models.BooleanField(default=False)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("checking", "Checking"),
                            ("preview", "Preview"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("approving", "Approving"),
                            ("undoing", "Undoing"),
                            ("undone", "Undone"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "position",
                    models.IntegerField(default=0, help_text="How many rows its present state has got through."),
                ),
                ("total", models.IntegerField(default=0)),
                ("masked", models.IntegerField(default=0, help_text="Rows in which a secret was masked.")),
                ("added", models.IntegerField(default=0)),
                ("skipped", models.IntegerField(default=0)),
                ("failed", models.IntegerField(default=0)),
                (
                    "kept",
                    models.IntegerField(
                        default=0, help_text="Facts that an undo left, since someone had changed them."
                    ),
                ),
                (
                    "agent",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="accounts.agent"
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="accounts.team"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="ImportRow",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "batch", "position", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("position", models.IntegerField()),
                ("place", models.TextField(help_text="The file in a zip, or the sheet.")),
                ("line", models.IntegerField()),
                (
                    "content",
                    models.JSONField(
                        help_text="Until it has been imported, so that erasing a fact leaves no text.", null=True
                    ),
                ),
                ("space_key", models.BigIntegerField(null=True)),
                ("fingerprint", models.TextField(blank=True, db_collation="C")),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[("added", "Added"), ("skipped", "Skipped"), ("failed", "Failed")],
                        max_length=10,
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                ("excerpt", models.TextField(blank=True, help_text="Of a row that could be no fact.")),
                (
                    "batch",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rows",
                        to="brain.import",
                    ),
                ),
                (
                    "fact",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="brain.fact",
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="accounts.team",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Receipt",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "chat", "fact_uuid", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("fact_uuid", models.UUIDField(db_index=True)),
                ("version", models.PositiveIntegerField()),
                (
                    "via",
                    models.CharField(
                        choices=[("prompt", "Prompt"), ("search", "Search"), ("fetch", "Fetch")], max_length=10
                    ),
                ),
                ("given_at", models.DateTimeField()),
                (
                    "is_private",
                    models.BooleanField(default=False, help_text="Of a personal fact, so for the chat's person alone."),
                ),
                (
                    "retracted",
                    models.BooleanField(default=False, help_text="The chat has been told that this no longer holds."),
                ),
                (
                    "chat",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="receipts",
                        to="brain.chat",
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="accounts.team",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("on_page", models.BooleanField()),
                ("is_helpful", models.BooleanField()),
                (
                    "is_ruling",
                    models.BooleanField(default=False, help_text="An admin's word that the fact is a dead end."),
                ),
                (
                    "is_open",
                    models.BooleanField(default=True, help_text="Its reporter's latest, and not settled since."),
                ),
                ("note", models.CharField(blank=True, max_length=500)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "agent",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="accounts.agent"
                    ),
                ),
                (
                    "fact",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="reports", to="brain.fact"
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="accounts.team"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Space",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("uuid", models.UUIDField(default=uuid.uuid4, unique=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("team", "Whole team"),
                            ("group", "Group"),
                            ("agent", "Agent"),
                            ("personal", "Only you"),
                        ],
                        max_length=10,
                    ),
                ),
                ("name", models.CharField(max_length=80)),
                ("delete_at", models.DateTimeField(help_text="Set once its person has left the team.", null=True)),
                (
                    "settings",
                    models.JSONField(default=dict, help_text="The team's or the agent's: see brain.text.settings."),
                ),
                (
                    "revision",
                    models.BigIntegerField(default=0, help_text="Raised by every change to what is known here."),
                ),
                ("known", models.IntegerField(default=0)),
                (
                    "vector_model",
                    models.TextField(blank=True, help_text="Every known fact has, or is owed, this model's vector."),
                ),
                (
                    "graph_model",
                    models.TextField(blank=True, help_text="The model whose vectors have an HNSW index here."),
                ),
                (
                    "agent",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="space",
                        to="accounts.agent",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="spaces",
                        to="accounts.team",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("is_reviewer", models.BooleanField(default=False)),
                (
                    "membership",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seats",
                        to="accounts.membership",
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="accounts.team"
                    ),
                ),
                (
                    "space",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="seats", to="brain.space"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Posting",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "space", "term", "fact", "weight", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("term", models.TextField(db_collation="C")),
                ("weight", models.SmallIntegerField(help_text="How much of the fact this term is, in thousandths.")),
                (
                    "fact",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="brain.fact",
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="accounts.team",
                    ),
                ),
                (
                    "space",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="brain.space",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="import",
            name="space",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="brain.space"),
        ),
        migrations.AddField(
            model_name="fact",
            name="space",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="facts", to="brain.space"
            ),
        ),
        migrations.CreateModel(
            name="Term",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "space", "term", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("term", models.TextField(db_collation="C")),
                ("facts", models.IntegerField()),
                (
                    "space",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="brain.space",
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="accounts.team",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Upkeep",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("uuid", models.UUIDField(default=uuid.uuid4, unique=True)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now, null=True)),
                ("error", models.CharField(blank=True, max_length=500)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "since",
                    models.DateTimeField(help_text="Only facts that changed after this are looked at.", null=True),
                ),
                ("position", models.BigIntegerField(default=0, help_text="The last fact looked at.")),
                (
                    "topics",
                    models.JSONField(help_text="Those still to be drafted for, once the facts are through.", null=True),
                ),
                ("looked_at", models.IntegerField(default=0)),
                ("proposed", models.IntegerField(default=0)),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="accounts.team"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Vector",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "fact", "model", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("model", models.TextField(db_collation="C")),
                ("text_hash", models.CharField(max_length=32)),
                ("embedding", pgvector.django.halfvec.HalfVectorField()),
                ("words", models.BinaryField(help_text="A vector for each word: see brain.embeddings.words.")),
                (
                    "fact",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="brain.fact",
                    ),
                ),
                (
                    "space",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="brain.space",
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="accounts.team",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="VectorJob",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "due_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="None once the model has refused it.", null=True
                    ),
                ),
                ("failures", models.SmallIntegerField(db_default=0)),
                (
                    "fact",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="brain.fact",
                    ),
                ),
                (
                    "space",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="brain.space",
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="accounts.team",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Version",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.CharField(max_length=500)),
                ("topic", models.CharField(max_length=60)),
                ("details", models.CharField(blank=True, max_length=8000)),
                (
                    "tags",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=40), default=list, size=None
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("fact", "Fact"),
                            ("procedure", "Procedure"),
                            ("summary", "Summary"),
                            ("profile", "Profile"),
                        ],
                        default="fact",
                        max_length=10,
                    ),
                ),
                ("pinned", models.BooleanField(default=False)),
                ("ends_at", models.DateTimeField(null=True)),
                ("review_at", models.DateTimeField(null=True)),
                ("fingerprint", models.CharField(db_collation="C", max_length=32)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("number", models.PositiveIntegerField()),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "fact",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="versions",
                        to="brain.fact",
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="accounts.team"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Alert",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("channel", models.CharField(choices=[("mail", "Mail"), ("webhook", "Webhook")], max_length=10)),
                (
                    "told_up_to",
                    models.BigIntegerField(
                        default=0, help_text="A fact's key. Within a team, keys rise in commit order."
                    ),
                ),
                (
                    "checks_told_at",
                    models.DateTimeField(help_text="Reports and reviews due by then have been told.", null=True),
                ),
                ("told_at", models.DateTimeField(null=True)),
                ("not_before", models.DateTimeField(default=django.utils.timezone.now)),
                ("failures", models.PositiveSmallIntegerField(default=0)),
                ("last_error", models.CharField(blank=True, max_length=200)),
                (
                    "team",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="alerts",
                        to="accounts.team",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("team", "channel"), name="one_alert_per_channel")],
            },
        ),
        migrations.AddConstraint(
            model_name="chat",
            constraint=models.UniqueConstraint(fields=("team", "person", "key"), name="one_chat_per_key"),
        ),
        migrations.AddIndex(
            model_name="capture",
            index=models.Index(condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="capture_by_due"),
        ),
        migrations.AddField(
            model_name="reviewvector",
            name="space",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="brain.space",
            ),
        ),
        migrations.AddField(
            model_name="reviewvector",
            name="team",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="accounts.team",
            ),
        ),
        migrations.AddField(
            model_name="source",
            name="agent",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="accounts.agent"
            ),
        ),
        migrations.AddField(
            model_name="source",
            name="batch",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="sources", to="brain.import"
            ),
        ),
        migrations.AddField(
            model_name="source",
            name="chat",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="sources", to="brain.chat"
            ),
        ),
        migrations.AddField(
            model_name="source",
            name="corrects",
            field=models.ManyToManyField(
                help_text="What approval would replace.", related_name="+", to="brain.version"
            ),
        ),
        migrations.AddField(
            model_name="source",
            name="grounds",
            field=models.ManyToManyField(
                help_text="The facts that it was drafted from.", related_name="+", to="brain.version"
            ),
        ),
        migrations.AddField(
            model_name="source",
            name="person",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="source",
            name="team",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="accounts.team"),
        ),
        migrations.AddField(
            model_name="use",
            name="team",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="accounts.team",
            ),
        ),
        migrations.AddConstraint(
            model_name="echo",
            constraint=models.UniqueConstraint(fields=("fact", "person"), name="one_echo_per_person"),
        ),
        migrations.AddConstraint(
            model_name="change",
            constraint=models.UniqueConstraint(fields=("team", "fact", "wordings"), name="one_change_per_wordings"),
        ),
        migrations.AddIndex(
            model_name="finding",
            index=models.Index(condition=models.Q(("outcome", "held")), fields=["capture"], name="held_findings"),
        ),
        migrations.AddConstraint(
            model_name="gap",
            constraint=models.UniqueConstraint(
                fields=("team", "fingerprint", "day"), name="one_gap_per_wording_and_day"
            ),
        ),
        migrations.AddConstraint(
            model_name="space",
            constraint=models.UniqueConstraint(
                condition=models.Q(("kind", "team")), fields=("team",), name="one_team_space"
            ),
        ),
        migrations.AddConstraint(
            model_name="space",
            constraint=models.UniqueConstraint(fields=("team", "person"), name="one_space_per_person"),
        ),
        migrations.AddConstraint(
            model_name="space",
            constraint=models.UniqueConstraint(
                models.F("team"),
                django.db.models.functions.text.Lower("name"),
                condition=models.Q(("kind", "group")),
                name="one_group_per_name",
            ),
        ),
        migrations.AddConstraint(
            model_name="space",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("kind", "personal"), ("person__isnull", False)),
                    models.Q(models.Q(("kind", "personal"), _negated=True), ("person__isnull", True)),
                    _connector="OR",
                ),
                name="personal_space_has_a_person",
            ),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(fields=("membership", "space"), name="one_seat_per_member"),
        ),
        migrations.AddIndex(
            model_name="import",
            index=models.Index(condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="import_by_due"),
        ),
        migrations.AddIndex(
            model_name="fact",
            index=models.Index(
                condition=models.Q(("state", "known")), fields=["space", "-standing", "-id"], name="known_by_standing"
            ),
        ),
        migrations.AddIndex(
            model_name="fact",
            index=models.Index(
                condition=models.Q(("state", "known")), fields=["space", "topic_key", "-id"], name="known_by_topic"
            ),
        ),
        migrations.AddIndex(
            model_name="fact",
            index=models.Index(
                condition=models.Q(("pinned", True), ("state", "known")), fields=["space"], name="known_pinned"
            ),
        ),
        migrations.AddIndex(
            model_name="fact",
            index=models.Index(
                condition=models.Q(models.Q(("kind", "fact"), _negated=True), ("state", "known")),
                fields=["space", "kind", "name_key"],
                name="known_by_kind",
            ),
        ),
        migrations.AddIndex(
            model_name="fact",
            index=models.Index(
                condition=models.Q(("dead_since__isnull", False), ("state", "known")),
                fields=["space"],
                name="known_dead_ends",
            ),
        ),
        migrations.AddIndex(
            model_name="fact",
            index=models.Index(
                condition=models.Q(("reported_at__isnull", False), ("state", "known")),
                fields=["space"],
                name="known_reported",
            ),
        ),
        migrations.AddIndex(
            model_name="fact",
            index=models.Index(
                condition=models.Q(("proved_until__isnull", False), ("state", "known")),
                fields=["space", "proved_until"],
                name="known_by_proof",
            ),
        ),
        migrations.AddIndex(
            model_name="fact",
            index=models.Index(
                condition=models.Q(("ends_at__isnull", False), ("state", "known")),
                fields=["space", "ends_at"],
                name="known_by_end",
            ),
        ),
        migrations.AddIndex(
            model_name="fact",
            index=models.Index(
                condition=models.Q(("review_at__isnull", False), ("state", "known")),
                fields=["space", "review_at"],
                name="known_by_review",
            ),
        ),
        migrations.AddIndex(
            model_name="fact",
            index=models.Index(
                condition=models.Q(("lapses_at__isnull", False)), fields=["lapses_at"], name="facts_by_lapse"
            ),
        ),
        migrations.AddIndex(
            model_name="fact",
            index=django.contrib.postgres.indexes.GinIndex(
                condition=models.Q(("state", "known"), models.Q(("tag_keys", []), _negated=True)),
                fastupdate=False,
                fields=["tag_keys"],
                name="known_by_tag",
            ),
        ),
        migrations.AddIndex(
            model_name="fact",
            index=models.Index(condition=models.Q(("state", "waiting")), fields=["space", "id"], name="waiting_by_age"),
        ),
        migrations.AddIndex(
            model_name="fact",
            index=models.Index(
                condition=models.Q(("state", "known"), _negated=True),
                fields=["state", "space", "-updated_at"],
                name="past_by_change",
            ),
        ),
        migrations.AddIndex(
            model_name="fact",
            index=models.Index(
                condition=models.Q(("replaced_by__isnull", False)), fields=["replaced_by"], name="replaced_by_fact"
            ),
        ),
        migrations.AddConstraint(
            model_name="fact",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "withdrawn"), _negated=True),
                fields=("space", "fingerprint"),
                name="one_fact_per_wording",
            ),
        ),
        migrations.AddIndex(
            model_name="upkeep",
            index=models.Index(condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="upkeep_by_due"),
        ),
        migrations.AddIndex(
            model_name="vector",
            index=models.Index(fields=["space", "model"], name="vector_by_space"),
        ),
        migrations.AddIndex(
            model_name="vectorjob",
            index=models.Index(fields=["team", "due_at"], name="job_by_team"),
        ),
        migrations.AddIndex(
            model_name="version",
            index=models.Index(fields=["fingerprint", "team"], name="version_by_wording"),
        ),
        migrations.AddConstraint(
            model_name="version",
            constraint=models.UniqueConstraint(fields=("fact", "number"), name="one_version_per_number"),
        ),
        migrations.AddIndex(
            model_name="reviewvector",
            index=models.Index(fields=["space", "-fact"], name="review_vector_by_space"),
        ),
        # Every search reads these rows whole, so they stay in the table up to the size of a page.
        migrations.RunSQL("ALTER TABLE brain_vector SET (toast_tuple_target = 8160)", migrations.RunSQL.noop),
    ]
