import io
import re
from datetime import timedelta
from html import unescape

import pytest
import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone
from PIL import Image

from memory.facts.decisions import expire_overdue
from memory.facts.versions import Action, changing, save_version, set_status
from memory.models import Episode, Fact, FactStatus, Policy
from memory.playbooks.lookup import playbooks_awaiting_decision
from reviewapp.audit.models import Event
from reviewapp.catalog.models import DocumentType
from reviewapp.workflow.decisions import reopen
from tests.documents import Api, type_in
from tests.reviewapp.screens.memory.waiting import expired_facts, waiting_playbooks
from tests.team import CAPEX, PRINTED, words_of

pytestmark = pytest.mark.usefixtures("word_embedder")

INBOX = "/inbox"


def written(admin, field):
    body = {"field": field, "rule": {"kind": "sign", "rule": "as_printed"}}
    return Fact.objects.get(pk=Api(admin).ok("POST", "/facts", body)["id"])


def opened(client, fact):
    return client.get(reverse("memory:fact_evidence", args=[fact.pk]))


def test_a_line_says_what_waits_and_why_and_opens_to_pictures_of_its_evidence(team, browsing):
    fact = team.teach_negative_capex()
    listed = words_of(browsing.get(INBOX))
    assert (
        f"{fact.sentence} Pending It waits because its confidence is not above 90%. Example Corp Annual report "
        f"{fact.confidence:.0%} confidence 2 fixed 0 broken ApproveReject"
    ) in listed
    assert f"Inbox {1 + playbooks_awaiting_decision().count()} waiting" in listed
    response = opened(browsing, fact)
    assert "It was right for 2 of 2 documents that could have gone against it." in words_of(response)
    assert "changed 4,260,000,000 to −4,260,000,000: “Outflows are negative in our books.”" in words_of(response)
    pictures = re.findall(r'<img class="crop" src="([^"]+)"', response.content.decode())
    assert len(pictures) == 2
    picture = Image.open(io.BytesIO(browsing.get(unescape(pictures[0])).content)).convert("RGB")
    assert picture.height < 300
    assert any(red > 240 and green > 225 and blue < 190 for _, (red, green, blue) in picture.getcolors(10**6))


def test_a_fact_whose_wording_was_overruled_as_another_facts_does_not_claim_a_clean_record(team, admin, browsing):
    own = team.teach_negative_capex(filings=3)
    team.finish(team.next_filing(), capital_expenditure=PRINTED)
    wide = Api(admin).ok("POST", "/facts", {"field": CAPEX, "rule": own.rule})
    shown = words_of(browsing.get(reverse("memory:fact", args=[wide["id"]])))
    assert "Reviewers overruled 1 value that another fact or a suggestion read this way." in shown
    assert "No reviewer has overruled it." not in shown


@pytest.mark.parametrize("query", ["", "mark=1,2", "mark=nan,0,1,1", "mark=0.9,0,0.1,1", "mark=0,0,1,1&near=x"])
def test_a_picture_of_no_place_is_not_found(team, browsing, query):
    address = reverse("memory:picture", args=[team.next_filing().pk, 1])
    assert browsing.get(f"{address}?{query}").status_code == 404
    assert browsing.get(f"{address}?mark=1,1,1,1").status_code == 200


def test_the_list_takes_the_same_few_queries_however_many_lines_it_has(admin, browsing):
    def queries():
        with CaptureQueriesContext(connection) as asked:
            lines = browsing.get(INBOX).text.count("<article")
        return lines, len(asked)

    expired_facts(admin, 1)
    waiting_playbooks(1)
    _, few = queries()
    expired_facts(admin, 8)
    waiting_playbooks(3)
    assert queries() == (13, few)
    assert few <= 14


def test_playbooks_follow_the_facts_and_are_paged_with_them(admin, browsing, monkeypatch):
    monkeypatch.setattr("reviewapp.screens.memory.views.inbox.PAGE_SIZE", 2)
    lines = [f"fact-{each.pk}" for each in expired_facts(admin, 3)]
    lines += [f"playbook-{each.pk}" for each in waiting_playbooks(2)]

    def listed(**query):
        return re.findall(r'<article class="line" id="([^"]+)"', browsing.get(INBOX, query).text)

    assert [listed(page=number) for number in (1, 2, 3)] == [lines[:2], lines[2:4], lines[4:]]
    assert (listed(show="pending"), listed(show="expired", page=2)) == (lines[3:], lines[2:3])


def test_a_fact_that_was_sent_back_says_why_until_it_is_decided(admin, browsing):
    fact = written(admin, CAPEX)
    with changing(fact):
        set_status(fact, FactStatus.PENDING)
        save_version(fact, Action.REASSESSED, reason="Its documents could <not> have gone against it.")
        save_version(fact, Action.REASSESSED, reason="The settings of memory have changed.")
    for address in (INBOX, reverse("memory:fact", args=[fact.pk])):
        assert "It was sent back. Its documents could <not> have gone against it." in words_of(browsing.get(address))
    with changing(fact):
        save_version(fact, Action.SENT_BACK, reason="It may rest on a coincidence.")
    assert "It was sent back. It may rest on a coincidence." in words_of(browsing.get(INBOX))
    Api(admin).ok("POST", f"/facts/{fact.pk}/approve")
    Api(admin).ok("POST", f"/facts/{fact.pk}/expire", {"reason": "The layout is new"})
    assert re.search(r"It expired on [\w ]+\. The layout is new\.", words_of(browsing.get(INBOX)))


def test_the_correction_against_a_suspended_fact_stays_on_its_card_after_it_is_approved(team, browsing):
    fact = team.teach_negative_capex(filings=3)
    team.finish(team.next_filing(), capital_expenditure=PRINTED)
    correction = "Against Example Corp, 31 Dec 2018 · example-2018.pdf .* changed −4,260,000,000 to 4,260,000,000"
    assert f"{fact.sentence} Suspended A reviewer overruled it." in words_of(browsing.get(f"{INBOX}?show=suspended"))
    shown = words_of(opened(browsing, fact))
    assert "It was right for 3 of 4 documents that could have gone against it." in shown
    assert "A reviewer overruled it once." in shown
    assert "It breaks 1 approved value" in shown
    assert re.search(correction, shown)

    browsing.post(reverse("memory:decide", args=[fact.pk]), {"decision": "approve"})
    shown = words_of(browsing.get(reverse("memory:fact", args=[fact.pk])))
    assert "A reviewer overruled it once, before it was last approved or changed." in shown
    assert re.search(correction, shown)


def test_rejecting_a_fact_leads_to_the_approved_values_that_it_gave(team, browsing):
    fact = team.teach_negative_capex(filings=4)
    answer = browsing.post(f"/memory/facts/{fact.pk}/decide", {"decision": "reject", "next": INBOX}, follow=True)
    assert "3 approved values still rest on this fact" in words_of(answer)


def test_reviewers_and_managers_read_but_do_not_decide(admin, client_for, reviewer, manager):
    (fact,) = expired_facts(admin, 1)
    waiting_playbooks(1)
    for client in map(client_for, (reviewer, manager)):
        for page in (client.get(INBOX), client.get(reverse("memory:fact", args=[fact.pk]))):
            assert fact.sentence in words_of(page)
            assert b'name="decision"' not in page.content
        assert "No document could have gone against it yet" in words_of(opened(client, fact))
        assert client.post(reverse("memory:decide", args=[fact.pk]), {"decision": "reject"}).status_code == 403


def test_a_bulk_decision_keeps_who_and_why_and_passes_over_what_has_changed(admin, browsing):
    seen, changed = written(admin, CAPEX), written(admin, "cash")
    Api(admin).ok("POST", f"/facts/{changed.pk}/reconfirm")
    form = {"facts": [f"{seen.pk}:1", f"{changed.pk}:1"], "decision": "decay", "reason": "Tidying up."}
    told = words_of(browsing.post(reverse("memory:decide_many"), form, follow=True))
    assert "1 fact decayed" in told
    assert f"1 fact was passed over. Fact {changed.pk}: This fact has changed" in told
    last = seen.versions.last()
    assert (last.status, last.actor, last.reason) == ("decayed", admin, "Tidying up.")
    assert Fact.objects.get(pk=changed.pk).status == "active"


def test_facts_show_as_expiring_soon_and_those_that_break_nothing_are_reconfirmed_at_once(team, admin, client_for):
    team.finish(team.next_filing())
    harmless, breaking = written(admin, "cash"), written(admin, CAPEX)
    assert breaking.backtest["broken"] == 1

    def shown(tab):
        return harmless.sentence in words_of(client_for(admin).get(f"{INBOX}?show={tab}"))

    assert not shown("soon")
    with time_machine.travel(timezone.now() + timedelta(days=80)):
        assert (shown("soon"), shown("")) == (True, False)
    with time_machine.travel(timezone.now() + timedelta(days=91)):
        expire_overdue()
        assert (shown("soon"), shown("")) == (False, True)
        client_for(admin).post(reverse("memory:decide_many"), {"all_breaking_nothing": ""})
    assert dict(Fact.objects.values_list("field", "status")) == {"cash": "active", CAPEX: "expired"}


def test_a_decision_never_sends_the_browser_to_another_site(admin, browsing):
    fact = written(admin, CAPEX)
    form = {"decision": "reconfirm", "next": "//elsewhere.example/"}
    assert browsing.post(reverse("memory:decide", args=[fact.pk]), form).url == f"/memory/facts/{fact.pk}"


def test_a_frozen_memory_holds_a_sure_fact_until_it_is_thawed(team, browsing):
    browsing.post(reverse("memory:freeze"), {"frozen": "yes"})
    fact = team.teach_negative_capex(filings=3)
    assert fact.status == "pending"
    assert "It waits because memory is frozen." in words_of(browsing.get(INBOX))
    browsing.post(reverse("memory:freeze"), {"frozen": "no"})
    team.run_jobs()
    assert Fact.objects.get(pk=fact.pk).status == "active"
    assert Event.objects.filter(action="policy.changed", actor="admin").count() == 2


def test_thresholds_are_typed_as_percentages(browsing):
    form = {field.name: field.value() for field in browsing.get(reverse("memory:settings")).context["form"]}
    assert form["active_above"] == "90"
    refused = browsing.post(reverse("memory:change_thresholds"), form | {"active_above": "50"})
    assert "cannot be above the confidence for active" in words_of(refused)
    browsing.post(reverse("memory:change_thresholds"), form | {"active_above": "82.5"})
    assert (Policy.current().active_above, Policy.current().pending_from) == (0.825, 0.6)


def test_the_values_that_would_change_leave_out_a_document_in_second_review(team, admin, browsing):
    """Only a value that nobody corrected is listed, so the list would tell what the first reviewer did."""
    fact = team.teach_negative_capex()
    DocumentType.objects.update(second_review="always")
    document = team.next_filing()
    Api(admin).ok("POST", f"/facts/{fact.pk}/values/check")
    team.run_jobs()
    changes_page = reverse("memory:values", args=[fact.pk], query={"show": "changes"})
    assert document.file_name in words_of(browsing.get(changes_page))
    assert team.finish(document).stage == "second"
    assert document.file_name not in words_of(browsing.get(changes_page))


def test_nothing_of_a_first_review_shows_during_the_second(team, admin, browsing):
    fact = team.teach_negative_capex()
    document = team.finish(team.next_filing())
    DocumentType.objects.update(second_review="always")
    Api(admin).ok("POST", f"/facts/{fact.pk}/expire")
    reopen(document.pk, user=admin, reason="Look again.")
    type_in(document, "cash", "5120000000", team.reviewer, note="A telling note.")
    draft = Episode.objects.get(field="cash")
    episode_page = reverse("memory:episode", args=[draft.pk])
    assert "A telling note." in words_of(browsing.get(episode_page))
    backtest_page = reverse("memory:version", args=[fact.pk, fact.versions.get(action="expired").number])
    assert document.file_name in words_of(browsing.get(backtest_page))

    type_in(document, CAPEX, "-1", team.reviewer)
    Api(admin).ok("POST", f"/facts/{fact.pk}/values/check")
    team.run_jobs()
    values_page = reverse("memory:values", args=[fact.pk])
    assert "already corrected" in words_of(browsing.get(values_page))

    assert team.finish(document).stage == "second"

    assert "corrected" not in words_of(browsing.get(values_page))
    assert browsing.get(episode_page).status_code == 404
    assert Api(admin).call("GET", f"/episodes/{draft.pk}").status_code == 404
    lists = [f"/memory/episodes?runs=yes&status={status}" for status in ("draft", "withdrawn", "")]
    cards = [reverse(route, args=[fact.pk]) for route in ("memory:fact", "memory:fact_evidence")]
    for address in (*lists, *cards, INBOX, backtest_page):
        assert document.file_name not in words_of(browsing.get(address))
