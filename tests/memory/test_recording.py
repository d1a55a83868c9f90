from extraction.fields import FieldType
from memory.models import Episode
from tests.team import proposed


def test_a_correction_of_only_a_sign_counts(team):
    team.add_field("rating", FieldType.TEXT)
    team.finish(team.receive(2022, cover_lines=["Credit rating: AA+"]), rating="AA+")
    second = team.receive(2023, cover_lines=["Credit rating: AA+", "Lowered in March to AA-"])
    assert proposed(second, "rating").text == "AA+"

    team.finish(second, rating="AA-")

    counted = Episode.objects.filter(field="rating", status="admitted")
    assert sorted(each.corrected["text"] for each in counted) == ["AA+", "AA-"]
