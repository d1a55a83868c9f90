"""What memory learns from a guess, and the guesses that it makes from other issuers' lessons."""

import pytest

from extraction.lessons.first_guess import FROM_ANOTHER_ISSUER
from extraction.values import Origin
from memory.facts import decisions
from memory.models import Collection, Contradiction, Episode, Finding, Intent, Miss
from reviewapp.administration import catalog
from reviewapp.catalog.models import DocumentType, Field
from tests.reviewapp.memory_admin.recalling import recall, resting
from tests.team import ISSUERS, amount, own_fact, proposed

ALDER, BIRCH, CEDAR, *_ = ISSUERS
pytestmark = pytest.mark.usefixtures("word_embedder")


def define(team, **definition):
    annual = DocumentType.objects.get(name="annual_report")
    catalog.update_field(annual, Field.objects.get(name="tax"), user=team.admin, **definition)


def tax_in(team, document):
    return proposed(team.settled(document), "tax")


def test_a_new_label_is_guessed_in_waiting_documents_and_accepting_it_teaches_until_that_is_rejected(taxed):
    first = taxed.receive(2019)
    assert tax_in(taxed, first).text is None
    define(taxed, label="Income tax expense", description="")
    assert (tax_in(taxed, first).text, tax_in(taxed, first).origin) == (amount("tax", 2019), Origin.GUESS)

    taxed.finish(first)
    assert Finding.objects.get(field="tax", rank=0).episode.intent == Intent.RUN
    taxed.finish(taxed.receive(2020))
    waiting = taxed.receive(2021)
    assert tax_in(taxed, waiting).origin == Origin.MEMORY

    decisions.reject(own_fact("tax"), actor=taxed.admin, reason="Wrong.")
    assert tax_in(taxed, waiting).text is None


def test_a_corrected_guess_blames_nothing_and_is_not_made_again(taxed):
    define(taxed, description="Also called interest expense.", label="Levy")
    first = taxed.receive(2019)
    assert "“interest expense” in the field's description" in tax_in(taxed, first).doubts[0]
    taxed.finish(first, tax=None)
    assert Episode.objects.get(field="tax").miss == Miss.NO_LESSON
    assert tax_in(taxed, taxed.receive(2020)).text is None


def test_one_issuers_lesson_is_a_guess_for_the_others_unless_its_collection_is_off(taxed):
    waiting = taxed.receive(2020, BIRCH, labels={"tax": "Income tax provision"})
    taxed.finish(taxed.receive(2019), tax=amount("tax", 2019), cash=amount("inventory", 2019))
    value = tax_in(taxed, waiting)
    assert (value.text, value.doubts[-1]) == (amount("tax", 2020), FROM_ANOTHER_ISSUER)
    assert (proposed(waiting, "cash").text, proposed(waiting, "cash").doubts) == (amount("cash", 2020), ())

    taxed.finish(waiting, tax=amount("inventory", 2020))
    assert Episode.objects.get(field="tax", issuer__name=BIRCH).miss == Miss.NO_LESSON
    assert not Contradiction.objects.exists()
    assert not Finding.objects.filter(field="tax", refuted_by__isnull=False).exists()

    Episode.objects.update(collection=Collection.objects.create(name="Borrowed", enabled=False))
    assert tax_in(taxed, taxed.receive(2021, CEDAR)).text is None


def test_recalling_an_issuers_fact_takes_back_what_its_lesson_guessed_for_others(taxed):
    taxed.teach_tax(2018, 2019)
    fact, waiting = own_fact("tax"), taxed.receive(2020, BIRCH)
    assert tax_in(taxed, waiting).text == amount("tax", 2020)
    assert waiting.pk in resting(fact)

    recall(taxed, fact)
    assert tax_in(taxed, waiting).text is None
    assert not resting(fact)
