"""Layouts and their lessons travel in a memory export."""

import json

from django.db import transaction

from memory.models import Collection, Fact, Layout
from reviewapp.memory_admin import policy, transfer
from reviewapp.workflow import decisions
from tests.documents import Api, row
from tests.memory.layouts.desk import ALDER, BIRCH, CEDAR, DAMSON, TYPE, Desk, under
from tests.reviewapp.memory_admin.test_transfer import imported


def exported():
    return b"".join(transfer.exported(user=None, with_episodes=False)).decode()


def test_a_layout_travels_with_its_lessons_and_gives_no_type_until_a_person_vouches_for_it(team, run_jobs):
    desk, api = Desk(team), Api(team.admin)
    with transaction.atomic():
        desk.teach(ALDER, BIRCH)
        desk.finish(desk.receive(ALDER, under)[0], ALDER, reference="Southern yard")
        api.ok("PATCH", f"/layouts/{Layout.objects.earliest('pk').pk}", {"name": "HireSoft"})
        text = exported()
        transaction.set_rollback(True)
    file = json.loads(text)
    assert (file["version"], [each["status"] for each in file["facts"]]) == (2, ["pending", "suggestion"])

    waiting, n = desk.receive(CEDAR)

    def taken_for():
        document = team.settled(waiting)
        return document.doc_type_id, [each.get("doc_type") for each in document.remarks]

    with transaction.atomic():
        # One of the two layouts is known here already, and its words give the waiting form its type.
        desk.teach(DAMSON, layout=under)
        own, before = Layout.objects.get(), taken_for()
        imported(team.admin, run_jobs, text)
        assert (Layout.objects.count(), Fact.objects.filter(layout=own, issuer=None).count()) == (2, 1)
        assert taken_for() == before
        transaction.set_rollback(True)

    assert [imported(team.admin, run_jobs, text)["facts"] for _ in range(2)] == [2, 0]
    arrived = Layout.objects.get(name="HireSoft")
    assert taken_for() == ("other", [TYPE])
    api.ok("POST", f"/facts/{Fact.objects.get(layout=arrived).pk}/approve")
    assert (taken_for(), row(waiting, "reference").text) == ((TYPE, []), f"A{7000 + n}")
    assert team.settled(waiting).issuer.name == CEDAR

    policy.switch_collection(Collection.objects.get(), enabled=False, user=team.admin)
    assert taken_for()[0] == "other"
    assert json.loads(exported())["layouts"] == []

    approved = desk.finish(waiting, CEDAR, reference=f"A{7000 + n}")
    assert list(arrived.filings.values_list("key", flat=True)) == [str(approved.pk)]
    decisions.reopen(approved.pk, user=team.admin, reason="Look again.")
    team.run_jobs()
    assert Layout.objects.get(pk=arrived.pk).words == arrived.words != {}
