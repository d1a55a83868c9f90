import io
from datetime import date

import pypdfium2
import pytest
from django.core.management import CommandError, call_command
from django.db.models import Count

from memory.models import Fact
from reviewapp.accounts.models import User
from reviewapp.catalog.models import DocumentType
from reviewapp.demo import past_months
from reviewapp.demo.invoices import DUNNOCK, invoice
from reviewapp.demo.models import Demo
from reviewapp.demo.prospectus import prospectus
from reviewapp.demo.story import story_filings
from reviewapp.demo.typeset import MADE_UP
from reviewapp.documents import claims
from reviewapp.documents.models import Document
from reviewapp.memory_admin.waiting_facts import expiring_soon
from reviewapp.tallies.models import Mistake, Tally
from reviewapp.workflow import decisions
from tests.documents import type_in, values
from tests.reviewapp.screens.filings import post
from tests.tables import texts

IN_THOUSANDS = {"revenue", "operating_income", "net_income"}


def demo(*arguments):
    call_command("demo", *arguments, stdout=(output := io.StringIO()))
    return output.getvalue()


def wrong_in(document, filing):
    return {name for name, text in values(document).items() if text != filing.truth[name]}


def wrong_tables(document, filing):
    return {
        name for name, rows in filing.tables.items() if texts(document, name) != [tuple(row.values()) for row in rows]
    }


def test_the_history_fills_every_screen_and_the_story_still_holds(admin, browsing, run_jobs):
    assert "Open the first filing" in demo("--story-only")
    run_jobs()
    demo()
    run_jobs()

    assert set(Fact.objects.values_list("status", flat=True)) >= {"active", "pending", "expired", "suspended"}
    assert expiring_soon().exists()
    assert Fact.objects.filter(field="research_and_development", issuer=None, status="active").exists()
    assert set(Document.objects.values_list("status", flat=True)) == {"in_review", "approved", "rejected", "failed"}
    for waiting in ({"stage": "settlement"}, {"escalated": True}, {"doc_type": "fund_prospectus"}):
        assert Document.objects.filter(status="in_review", **waiting).exists()
    assert Tally.objects.exclude(escaped=[]).count() == Tally.objects.exclude(amended=[]).count() == 1
    assert not DocumentType.objects.exclude(second_review="off").exists()
    assert not any(user.has_usable_password() for user in User.objects.filter(username__startswith="demo-"))
    days = sorted(Tally.objects.values_list("at__date", flat=True))
    repeats = Mistake.objects.filter(repeated=True)
    late = repeats.filter(tally__at__date__gte=days[len(days) // 2]).count()
    assert repeats.count() - late >= 10 * late > 0

    year = Demo.objects.get().started_at.year
    fund = Document.objects.get(doc_type="fund_prospectus", status="in_review")
    assert (fund.open_flags, wrong_tables(fund, prospectus(year - 1)), len(texts(fund, "share_classes"))) == (
        0,
        set(),
        3,
    )

    earlier, later = story_filings(year)
    first = claims.take_next(admin)
    assert first.file_name == earlier.file_name
    assert wrong_in(first, earlier) == wrong_in(Demo.objects.get().second, later) == IN_THOUSANDS
    assert wrong_tables(first, earlier) == {"income_statement"}
    type_in(first, "revenue", earlier.truth["revenue"], admin)
    assert post(browsing, first, "same_fix", "revenue").status_code == 200
    assert wrong_in(first, earlier) == wrong_tables(first, earlier) == set()
    decisions.approve(first.pk, user=admin)
    run_jobs()
    second = claims.take_next(admin)
    assert (second.file_name, wrong_in(second, later), second.failed_checks) == (later.file_name, set(), [])
    assert wrong_tables(second, later) == set()
    assert set(second.field_values.filter(shaped_by_memory=True).values_list("field", flat=True)) == IN_THOUSANDS

    before = Document.objects.aggregate(Count("pk"), Count("reviews"))
    assert demo("--story-only") == ""
    demo()
    assert Document.objects.aggregate(Count("pk"), Count("reviews")) == before


def test_an_interrupted_history_carries_on_where_it_stopped(db, monkeypatch, settings):
    played = []

    def script(year):
        return [past_months.Scene(days, lambda office, days=days: play(days)) for days in (300, 200, 100)]

    def play(days):
        played.append(days)
        if played == [300, 200]:
            raise KeyboardInterrupt

    monkeypatch.setattr(past_months, "_script", script)
    with pytest.raises(KeyboardInterrupt):
        demo()
    assert settings.ERRATA_MEMORY
    demo()

    assert played == [300, 200, 200, 100]


def test_made_up_filings_are_kept_out_of_a_real_instance(inbox):
    inbox.upload(inbox.pdf())
    with pytest.raises(CommandError, match="documents of its own"):
        demo()
    assert Document.objects.count() == 1


def test_every_page_says_that_it_is_made_up():
    for filing in (*story_filings(2030), prospectus(2030), invoice(DUNNOCK, date(2030, 1, 1))):
        with pypdfium2.PdfDocument(filing.content) as pdf:
            assert {MADE_UP in page.get_textpage().get_text_bounded() for page in pdf} == {True}
