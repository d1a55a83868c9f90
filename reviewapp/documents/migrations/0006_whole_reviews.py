import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("documents", "0005_imported_reviews"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="document",
            name="doc_type_disputed",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="document",
            name="issuer_disputed",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="document",
            name="second_reviewer",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="edit",
            name="user",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="question",
            name="withdrawn_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="question",
            name="withdrawn_by",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="review",
            name="doc_type",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="review",
            name="issuer",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="review",
            name="notes",
            field=models.JSONField(default=dict),
        ),
    ]
