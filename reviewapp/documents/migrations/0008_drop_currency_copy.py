from django.db import migrations


class Migration(migrations.Migration):
    """The column only repeated the Currency field's text, and could not say that it is not reported."""

    dependencies = [("documents", "0007_fill_whole_reviews")]
    operations = [migrations.RemoveField(model_name="document", name="currency")]
