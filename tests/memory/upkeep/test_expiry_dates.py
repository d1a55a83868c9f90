from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from memory.models import Fact
from memory.upkeep.expiry_dates import reschedule_active_facts
from tests.documents import Api
from tests.team import words_of


def write(admin, field):
    return Fact.objects.get(pk=Api(admin).ok("POST", "/facts", {"field": field, "rule": {"kind": "absent"}})["id"])


def test_a_new_time_to_live_counts_from_each_active_facts_last_confirmation(admin, run_jobs, time_machine):
    old, reconfirmed = write(admin, "cash"), write(admin, "revenue")
    time_machine.move_to(timezone.now() + timedelta(days=40))
    Api(admin).ok("POST", f"/facts/{reconfirmed.pk}/reconfirm")

    def days_left(days_to_live):
        Api(admin).ok("PATCH", "/memory/policy", {"days_to_live": days_to_live})
        run_jobs()
        facts = Fact.objects.order_by("pk")
        return [(each.status, round((each.expires_at - timezone.now()) / timedelta(days=1))) for each in facts]

    assert days_left(365) == [("active", 325), ("active", 365)]
    reschedule_active_facts()
    assert list(old.versions.values_list("action", "reason"))[1:] == [
        ("rescheduled", "The time to live is now 365 days.")
    ]
    assert days_left(30) == [("expired", -10), ("active", 30)]


def test_the_settings_say_what_a_new_time_to_live_does(admin, browsing):
    write(admin, "cash")
    form = browsing.get(reverse("memory:settings")).context["form"]
    given = {field.name: field.value() for field in form} | {"days_to_live": 30}
    saved = browsing.post(reverse("memory:change_thresholds"), given, follow=True)
    assert "1 active fact will now expire 30 days after being last confirmed" in words_of(saved)
