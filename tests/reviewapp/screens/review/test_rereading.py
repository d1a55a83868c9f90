from datetime import date

from tests.reviewapp.screens.filings import address, post


def test_an_open_document_is_told_that_its_issuers_approval_is_still_being_learned_from(filed, as_reviewer, run_jobs):
    approved, following, unrelated = filed(period_end=date(2023, 12, 31)), filed(), filed(issuer="Unrelated Ltd")

    def rereading():
        return [
            as_reviewer.get(address(each, "version"), {"rereading": ""}).json()["rereading"]
            for each in (following, unrelated)
        ]

    post(as_reviewer, approved, "approve")
    assert rereading() == [True, False]
    run_jobs("learning")
    assert rereading() == [True, False]
    run_jobs()
    assert rereading() == [False, False]
