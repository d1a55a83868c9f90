from importlib import import_module

from django.db import connection
from django.db.migrations.loader import MigrationLoader

from reviewapp.memory_admin.models import Effect, Rereading
from tests.reviewapp.memory_admin.recalling import BIRCH, recall, write_cash_fact


def test_an_earlier_recall_stops_counting_a_document_that_never_left_review(team, admin, word_embedder):
    fact = write_cash_fact(admin)
    approved, waiting = team.finish(team.receive(2019)), team.receive(2019, BIRCH)
    recall(team, fact)
    Rereading.objects.update(effect=Effect.SENT_BACK)
    approved.reviews.update(reopened_because=f"Fact {fact.pk} was recalled: Stock is not cash.")

    name = "0003_tell_read_again_from_sent_back"
    apps = MigrationLoader(connection).project_state(("governance", name)).apps
    import_module(f"reviewapp.memory_admin.migrations.{name}").tell_apart(apps, None)

    effects = dict(Rereading.objects.values_list("document", "effect"))
    assert effects == {approved.pk: Effect.SENT_BACK, waiting.pk: Effect.READ_AGAIN}
