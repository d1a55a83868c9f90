from django.urls import reverse

from reviewapp.workflow import corrections
from reviewapp.workflow.entered_values import picked_value
from tests.documents import Api, row
from tests.team import words_of


def test_a_sums_lineage_gives_the_place_of_every_term(inbox, reviewer, client_for):
    document = inbox.ready()
    terms = [row(document, name).proposed.evidence.figure for name in ("net_income", "cash")]
    entry = picked_value(document, "revenue", [(term.page, term.box) for term in terms])
    corrections.correct(document.pk, [entry], user=reviewer)

    page = words_of(client_for(reviewer).get(reverse("audit:lineage", args=[document.pk, "revenue"])))
    assert all(f"Term {number} {term.text}, page {term.page}, box" in page for number, term in enumerate(terms, 1))
    listed = Api(reviewer).ok("GET", f"/documents/{document.pk}/fields/revenue/lineage")["terms"]
    assert [(each["text"], each["page"]) for each in listed] == [(term.text, term.page) for term in terms]
