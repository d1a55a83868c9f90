import uuid

import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("catalog", "0001_initial"),
        ("memory", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Document",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("sha256", models.CharField(max_length=64, unique=True)),
                ("file", models.FileField(max_length=200, upload_to="")),
                ("file_name", models.CharField(max_length=255)),
                ("size", models.PositiveBigIntegerField()),
                ("page_count", models.PositiveIntegerField(null=True)),
                ("ocr_pages", models.PositiveIntegerField(default=0)),
                ("password", models.CharField(blank=True, max_length=255)),
                ("uploaded_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("extracting", "Extracting"),
                            ("in_review", "In review"),
                            ("approved", "Approved"),
                            ("rejected", "Rejected"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                        max_length=12,
                    ),
                ),
                ("version", models.PositiveIntegerField(default=1)),
                ("error", models.TextField(blank=True)),
                ("needs_password", models.BooleanField(default=False)),
                ("progress_step", models.CharField(blank=True, max_length=200)),
                ("progress_done", models.PositiveIntegerField(default=0)),
                ("progress_total", models.PositiveIntegerField(default=0)),
                ("reading", models.PositiveIntegerField(default=0)),
                ("brief_outdated", models.BooleanField(default=False)),
                ("ready_at", models.DateTimeField(null=True)),
                ("doc_type_chosen", models.BooleanField(default=False)),
                ("issuer_chosen", models.BooleanField(default=False)),
                ("classification", models.JSONField(null=True)),
                ("period_end", models.DateField(null=True)),
                ("currency", models.CharField(blank=True, max_length=3)),
                ("expected", models.JSONField(default=dict)),
                ("witnesses", models.JSONField(null=True)),
                ("checks", models.JSONField(default=list)),
                ("notices", models.JSONField(default=list)),
                ("open_flags", models.PositiveSmallIntegerField(default=0)),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("first", "First review"),
                            ("second", "Second review"),
                            ("settlement", "Reviewers disagree"),
                        ],
                        default="first",
                        max_length=12,
                    ),
                ),
                ("touched", models.BooleanField(default=False)),
                ("escalated", models.BooleanField(default=False)),
                (
                    "priority",
                    models.SmallIntegerField(
                        choices=[(-1, "Low"), (0, "Normal"), (1, "High"), (2, "Urgent")], default=0
                    ),
                ),
                ("due_on", models.DateField(null=True)),
                ("claimed_until", models.DateTimeField(null=True)),
                ("last_active_at", models.DateTimeField(null=True)),
                ("active_seconds", models.FloatField(default=0)),
                ("decided_at", models.DateTimeField(db_index=True, null=True)),
                (
                    "assignee",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="assigned_documents",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "claimed_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="claimed_documents",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "decided_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "doc_type",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="documents",
                        to="catalog.documenttype",
                    ),
                ),
                (
                    "first_reviewer",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "issuer",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="documents",
                        to="memory.issuer",
                    ),
                ),
                (
                    "uploaded_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Correction",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("first", "First review"),
                            ("second", "Second review"),
                            ("settlement", "Reviewers disagree"),
                        ],
                        default="first",
                        max_length=12,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("standing", "Standing"),
                            ("replaced", "Replaced"),
                            ("undone", "Undone"),
                            ("set_aside", "Set aside"),
                            ("shelved", "Shelved"),
                        ],
                        default="standing",
                        max_length=10,
                    ),
                ),
                ("proposed_json", models.JSONField()),
                ("value_json", models.JSONField()),
                ("page", models.PositiveIntegerField(null=True)),
                ("boxes_json", models.JSONField(default=list)),
                ("note", models.TextField(blank=True)),
                (
                    "field",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="catalog.field"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="corrections",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="corrections", to="documents.document"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Edit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("before", models.JSONField()),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="edits", to="documents.document"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FieldValue",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("proposed_json", models.JSONField()),
                ("corrected_json", models.JSONField(null=True)),
                ("proposed_text", models.TextField(null=True)),
                ("text", models.TextField(null=True)),
                ("flagged", models.BooleanField()),
                (
                    "fact_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), default=list, size=None
                    ),
                ),
                ("shaped_by_memory", models.BooleanField(default=False)),
                (
                    "state",
                    models.CharField(
                        choices=[("untouched", "Untouched"), ("accepted", "Accepted"), ("corrected", "Corrected")],
                        default="untouched",
                        max_length=10,
                    ),
                ),
                ("unchecked", models.BooleanField(default=False)),
                ("disputed", models.BooleanField(default=False)),
                ("note", models.TextField(blank=True)),
                ("changed_at", models.DateTimeField(null=True)),
                (
                    "changed_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="field_values",
                        to="documents.document",
                    ),
                ),
                (
                    "field",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="catalog.field"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("asked_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("first", "First review"),
                            ("second", "Second review"),
                            ("settlement", "Reviewers disagree"),
                        ],
                        default="first",
                        max_length=12,
                    ),
                ),
                ("text", models.TextField()),
                ("answered_at", models.DateTimeField(null=True)),
                ("answer", models.TextField(blank=True)),
                (
                    "answered_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "asked_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="questions", to="documents.document"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Review",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("first", "First review"),
                            ("second", "Second review"),
                            ("settlement", "Reviewers disagree"),
                        ],
                        max_length=12,
                    ),
                ),
                (
                    "outcome",
                    models.CharField(choices=[("approved", "Approved"), ("rejected", "Rejected")], max_length=10),
                ),
                ("reason", models.TextField(blank=True)),
                ("values_json", models.JSONField(default=dict)),
                (
                    "unchecked",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), default=list, size=None),
                ),
                ("finished_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("seconds", models.FloatField(default=0)),
                ("rechecked", models.PositiveSmallIntegerField(null=True)),
                (
                    "escaped",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), default=list, size=None),
                ),
                ("reopened_at", models.DateTimeField(null=True)),
                ("reopened_because", models.TextField(blank=True)),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="reviews", to="documents.document"
                    ),
                ),
                (
                    "reopened_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="reviews", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("finished_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("seconds", models.FloatField()),
                ("steps", models.PositiveIntegerField()),
                ("tokens", models.PositiveIntegerField(default=0)),
                ("cost", models.DecimalField(decimal_places=6, default=0, max_digits=12, null=True)),
                ("brief", models.JSONField()),
                ("trace", models.JSONField()),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="runs", to="documents.document"
                    ),
                ),
            ],
            options={
                "get_latest_by": "id",
            },
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(
                models.F("status"),
                models.OrderBy(models.F("priority"), descending=True),
                models.OrderBy(models.F("due_on"), nulls_last=True),
                models.OrderBy(models.F("uploaded_at")),
                name="document_queue",
            ),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(fields=["issuer", "status", "-period_end"], name="document_history"),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(condition=models.Q(("escalated", True)), fields=["status"], name="document_escalated"),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(
                condition=models.Q(("stage", "first"), _negated=True), fields=["status"], name="document_later_stage"
            ),
        ),
        migrations.AddIndex(
            model_name="document",
            index=django.contrib.postgres.indexes.GinIndex(
                django.contrib.postgres.indexes.OpClass(
                    django.db.models.functions.text.Upper("file_name"), name="gin_trgm_ops"
                ),
                name="document_file_name_trigrams",
            ),
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=models.CheckConstraint(
                condition=models.Q(("error", ""), ("status", "failed"), _negated=True), name="failure_has_a_reason"
            ),
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=models.CheckConstraint(
                condition=models.Q(("doc_type", None), ("status__in", ["in_review", "approved"]), _negated=True),
                name="reviewed_document_has_a_type",
            ),
        ),
        migrations.AddConstraint(
            model_name="correction",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "standing")), fields=("document", "field"), name="one_standing_correction"
            ),
        ),
        migrations.AddIndex(
            model_name="fieldvalue",
            index=django.contrib.postgres.indexes.GinIndex(fields=["fact_ids"], name="value_facts"),
        ),
        migrations.AddConstraint(
            model_name="fieldvalue",
            constraint=models.UniqueConstraint(fields=("document", "field"), name="one_value_a_field"),
        ),
    ]
