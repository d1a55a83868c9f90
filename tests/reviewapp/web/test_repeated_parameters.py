import pytest
from django.urls import reverse

from reviewapp.documents.models import Document, Priority


@pytest.mark.parametrize("screen", ["queue:queue", "memory:search", "memory:episodes"])
def test_a_search_refuses_a_second_value_for_a_filter(client_for, admin, screen):
    get = client_for(admin).get
    refusal = get(reverse(screen), {"doc_type": ["annual_report", "quarterly_report"]})
    assert refusal.status_code == 422
    assert "takes one value, and was given 2" in refusal.text
    assert get(reverse(screen), {"doc_type": ["annual_report"] * 2}).status_code == 200


def test_a_change_to_everything_is_not_made_under_half_of_a_filter(client_for, admin, inbox):
    inbox.ready()
    path = reverse("queue:change_many", query={"doc_type": ["quarterly_report", "annual_report"]})
    client_for(admin).post(path, {"change": "priority", "priority": Priority.URGENT, "everything": "on"})
    assert Document.objects.get().priority == Priority.NORMAL
