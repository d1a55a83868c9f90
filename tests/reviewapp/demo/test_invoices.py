from datetime import date, timedelta

from django.utils import timezone

from reviewapp.demo import invoices, past_months
from reviewapp.demo.team import team_at
from reviewapp.documents.models import Document
from reviewapp.tallies.first_pass import first_pass_of
from tests.documents import values


def test_accuracy_rises_and_a_new_sender_s_invoice_comes_out_right(run_jobs):
    now = timezone.now()
    for seed, scene in enumerate(past_months._new_type(2030)):
        with team_at(now - timedelta(days=scene.days_ago), seed=seed, memory=True) as team:
            scene.play(team)

    found, last = first_pass_of(invoices.TYPE), Document.objects.latest("uploaded_at")
    assert (found.early.share < 0.6, found.lately.share) == (True, 1)
    assert [each.number for each in found.samples if each.has_new_layout] == [1, 2]
    assert (last.doc_type_id, last.issuer.name) == (invoices.TYPE, invoices.DUNNOCK.name)
    assert values(last) == invoices.invoice(invoices.DUNNOCK, date(2029, 12, 20)).truth
