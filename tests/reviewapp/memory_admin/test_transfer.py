import io
import json

import pytest
from django.core.management import CommandError, call_command
from django.db import transaction
from django.urls import reverse

from memory.models import Collection, Episode, Fact, Issuer
from memory.upkeep.memory_file import MemoryFileError, read_memory_file
from tests.documents import Api
from tests.team import CAPEX, NEGATIVE, PRINTED, capex_of, words_of

pytestmark = pytest.mark.usefixtures("word_embedder")

SIGN = {
    "field": CAPEX,
    "rule": {"kind": "sign", "rule": "negative"},
    "issuer": "Société Générale",
    "doc_type": "annual_report",
    "status": "active",
}


def file_of(*facts, **changes):
    return json.dumps({"format": "errata-memory", "version": 1, "facts": facts} | changes, ensure_ascii=False)


def imported(admin, run_jobs, text):
    api = Api(admin)
    started = api.send_file("/memory/imports", text.encode(), "london.json").json()
    run_jobs()
    return api.ok("GET", f"/memory/imports/{started['id']}")


def test_memory_travels_to_a_fresh_instance_and_arrives_pending_in_a_collection(team, browsing, tmp_path):
    path = tmp_path / "london.json"
    with transaction.atomic():
        team.teach_negative_capex(filings=3)
        other = team.next_filing("Other Inc")
        team.finish(other, capital_expenditure="9350000000")
        call_command("memory", "export", path)
        transaction.set_rollback(True)
    assert not Issuer.objects.exists()

    call_command("memory", "import", path)

    arrived = Fact.objects.get(issuer__name="Example Corp")
    assert (arrived.status, arrived.collection.name, arrived.support) == ("pending", "london", 0)
    assert "it was active, with 92% confidence from 3 documents" in arrived.versions.get().reason
    assert Fact.objects.filter(issuer__name="Other Inc", status="pending").exists()
    episode = Episode.objects.get(issuer=arrived.issuer, field=CAPEX)
    assert "imported for the record" in words_of(browsing.get(reverse("memory:episode", args=[episode.pk])))
    waiting = team.next_filing()
    assert capex_of(waiting) == (NEGATIVE, True)

    browsing.post(reverse("memory:switch_collection", args=[arrived.collection_id]), {"enabled": "no"})
    team.run_jobs()
    assert capex_of(waiting) == (PRINTED, False)
    assert "Nothing waits for a decision" in words_of(browsing.get("/inbox"))


def test_the_browser_exports_and_imports_and_a_second_import_adds_nothing(admin, browsing, run_jobs):
    imported(admin, run_jobs, file_of(SIGN, SIGN | {"issuer": None, "exceptions": ["Other Inc"]}))
    file = io.BytesIO(b"".join(browsing.get(reverse("memory:export")).streaming_content))
    assert [fact["exceptions"] for fact in json.loads(file.getvalue())["facts"]] == [[], ["Other Inc"]]
    file.name = "again.json"
    assert "Importing again.json" in words_of(browsing.post(reverse("memory:import"), {"file": file}, follow=True))
    run_jobs()
    assert "Left out 2: it is already known here." in words_of(browsing.get(reverse("memory:settings")))
    assert Fact.objects.count() == 2


def test_facts_that_cannot_be_used_here_are_left_out_with_their_reasons(admin, run_jobs):
    facts = [
        SIGN,
        SIGN | {"rule": {"kind": "sign", "rule": "positive"}},
        SIGN | {"field": "cash", "status": "rejected"},
        SIGN | {"field": "goodwill"},
        SIGN | {"field": "period_end"},
        SIGN | {"doc_type": "letter"},
    ]
    done = imported(admin, run_jobs, file_of(*facts))
    assert (done["facts"], done["collection"]["name"]) == (1, "london")
    assert set(done["skipped"]) == {
        "the collection already has a fact for that field, kind and scope",
        "it was rejected where it came from",
        "there is no field “goodwill” here; add it and import again",
        "the rule does not suit the field “Period end” here",
        "there is no document type “letter” here; add it and import again",
    }


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_a_file_saved_by_a_windows_editor_reads_the_same(encoding):
    text = file_of(SIGN)
    assert read_memory_file(f"{text}\r\n".encode(encoding)) == read_memory_file(text.encode())


def test_whole_numbers_may_be_written_with_a_point():
    def saved(one):
        return file_of(SIGN | {"rule": {"kind": "column", "position": one}}, version=one).encode()

    assert repr(read_memory_file(saved(1.0))) == repr(read_memory_file(saved(1)))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" ", "is empty"),
        (file_of(SIGN).encode()[:-9], "cut off"),
        (file_of(SIGN).encode("cp1252"), "save it as UTF-8"),
        (b"[" * 10**5, "nested too deeply"),
        (b"[]", "not an export"),
        (file_of(SIGN | {"confidence": float("nan")}).encode(), "“NaN” where a number belongs"),
        (file_of(version=3).encode(), "the file's is 3"),
        (file_of(SIGN | {"rule": {"kind": "label", "label": "Paid"}, "layout": 4}).encode(), "has no layout 4"),
        (file_of(SIGN, SIGN | {"rule": {"kind": "formula", "terms": []}}).encode(), "Fact 2 in the file"),
        (file_of({key: SIGN[key] for key in SIGN.keys() - {"issuer"}}).encode(), "`issuer`"),
        (file_of(SIGN | {"issuer": "—"}).encode(), "needs a letter"),
        (file_of(SIGN | {"issuer": "A\0B"}).encode(), "NUL"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_faulty_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(MemoryFileError, match=cause):
        read_memory_file(content)


@pytest.mark.django_db
def test_a_refused_import_leaves_nothing_behind(tmp_path, settings):
    path = tmp_path / "memory.json"
    with pytest.raises(CommandError, match="No such file"):
        call_command("memory", "import", path)
    path.write_text(file_of(SIGN, SIGN | {"rule": {}}))
    with pytest.raises(CommandError, match="Nothing was imported"):
        call_command("memory", "import", path)
    settings.ERRATA_MAX_FILE_MB = 1
    path.write_text(file_of(SIGN) + " " * 2**21)
    with pytest.raises(CommandError, match="limit of 1 MB"):
        call_command("memory", "import", path)
    assert not (Collection.objects.exists() or Issuer.objects.exists())
