from memory.models import Episode
from reviewapp.workflow.type_and_issuer import identify_as
from tests.documents import approve, type_in


def test_a_correction_that_taught_no_rule_is_not_listed_as_remembered(filed, reviewer, as_reviewer, run_jobs):
    document = filed()
    type_in(document, "revenue", "123,456,789", reviewer)
    approve(document, reviewer)
    run_jobs()
    assert Episode.objects.filter(sentence__contains="teaches no rule").exists()
    assert "teaches no rule" not in as_reviewer.get(f"/issuers/{document.issuer_id}").text

    Episode.objects.filter(sentence__contains="teaches no rule").update(sentence="The cover teaches no rule.")
    assert "teaches no rule" not in as_reviewer.get(f"/issuers/{document.issuer_id}").text


def test_a_name_that_ends_a_sentence_gets_no_second_full_stop(filed, reviewer, as_reviewer, run_jobs):
    document = filed()
    identify_as(document.pk, user=reviewer, issuer="Other Holdings Inc.")
    run_jobs()
    approved = approve(document, reviewer)
    run_jobs()

    page = as_reviewer.get(f"/issuers/{approved.issuer_id}").text

    assert "is from Other Holdings Inc.<" in page
    assert "Inc.." not in page
