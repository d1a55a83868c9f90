"""The reviewers who keep an instance busy while `faults` harms it, and the check of what they were promised."""

import hashlib
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any

import httpx

from tests.filings import FIGURES, write_filing
from tests.instances import Instance, wait_for

YEARS = (2021, 2022, 2023)
MILLION = 10**6
TRADES = ("Mining", "Shipping", "Textiles", "Brewing", "Optics", "Timber", "Cement", "Dairy", "Robotics", "Glass")
PLACES = ("Alder", "Birch", "Cedar", "Hazel", "Juniper", "Larch", "Maple", "Rowan", "Spruce", "Willow", "Yew")


@dataclass(frozen=True)
class Acknowledged:
    uploads: dict[str, str] = field(default_factory=dict)
    corrections: dict[tuple[str, str], str] = field(default_factory=dict)
    approvals: set[str] = field(default_factory=set)

    def total(self) -> int:
        return len(self.uploads) + len(self.corrections) + len(self.approvals)


@dataclass(frozen=True)
class Reviewer:
    api: httpx.Client
    acknowledged: Acknowledged
    folder: Path

    def work(self, issuers: Iterator[int], stop: threading.Event) -> None:
        """Take one issuer's filings after another, so that lessons repeat and become facts."""
        while not stop.is_set():
            number = next(issuers)
            for document_id in [self.upload(number, year) for year in YEARS]:
                self.review(document_id)

    def call(self, method: str, path: str, **options: Any) -> httpx.Response:
        """Repeat a request until the server answers it, as a careful client would."""

        def answer() -> httpx.Response | None:
            with suppress(httpx.TransportError):
                response = self.api.request(method, path, **options)
                assert response.status_code in (200, 201, 409, 429, 503), f"{method} {path}: {response.text}"
                if response.status_code not in (429, 503):
                    return response
            time.sleep(0.1)
            return None

        return wait_for(answer, f"an answer to {method} {path}")

    def upload(self, number: int, year: int) -> str:
        path = self.folder / f"{number}-{year}.pdf"
        name = f"{PLACES[number % len(PLACES)]} {TRADES[number % len(TRADES)]} {number + 1} Corp"
        figures = {"revenue": 80_000 + 100 * number + year, "capital_expenditure": 2000 + number + year}
        labels = {"inventory": f"{TRADES[number % len(TRADES)]} deposits at {PLACES[number % len(PLACES)]} Bank"}
        write_filing(path, issuer=name, period_end=date(year, 12, 31), figures=figures, labels=labels)
        content = path.read_bytes()
        document_id = self.call("POST", "/documents", files={"file": content}).json()["id"]
        self.acknowledged.uploads[document_id] = hashlib.sha256(content).hexdigest()
        return str(document_id)

    def review(self, document_id: str) -> None:
        document = self.when_read(document_id)
        if document["status"] == "failed":
            return
        # A lesson for every issuer, a lesson for this one, and a value printed nowhere, which is never learned.
        wanted = {
            "capital_expenditure": f"-{document['fields']['capital_expenditure']['value'].lstrip('-')}",
            "cash": str(FIGURES["inventory"] * MILLION),
            "total_equity": str(MILLION + int(hashlib.sha256(document_id.encode()).hexdigest()[:5], 16)),
        }
        for name, value in wanted.items():
            while (document := self.when_read(document_id))["fields"][name]["value"] != value:
                body = {"value": value, "version": document["version"]}
                if self.call("PUT", f"/documents/{document_id}/fields/{name}", json=body).is_success:
                    self.acknowledged.corrections[document_id, name] = value
                    break
        while self.when_read(document_id)["status"] == "in_review":
            if self.call("POST", f"/documents/{document_id}/approve", json={"override_reason": "Checked"}).is_success:
                self.acknowledged.approvals.add(document_id)
                break

    def when_read(self, document_id: str) -> Any:
        def read() -> Any:
            document = self.call("GET", f"/documents/{document_id}").json()
            return document["status"] not in ("queued", "extracting") and document

        return wait_for(read, f"{document_id} to be read", seconds=300)


def losses(instance: Instance, acknowledged: Acknowledged) -> list[str]:
    return [
        *_lost_uploads(instance, acknowledged),
        *_lost_reviews(instance, acknowledged),
        *_faults_in_memory(instance),
        *(f"Gave up: {job}" for job in instance.query(GIVEN_UP)),
        *filter(None, [(verified := instance.run("verify", check=False)).returncode and verified.stderr]),
    ]


# A document that is given up shows as failed. Any other job that is given up is work quietly lost.
GIVEN_UP = "SELECT kind, key, error FROM jobs_job WHERE state = 'failed' AND queue NOT IN ('documents', 'scans')"


def _lost_uploads(instance: Instance, acknowledged: Acknowledged) -> Iterator[str]:
    stored = {row[0]: row[1:] for row in instance.query("SELECT id::text, status, error, file FROM documents_document")}
    for document_id, sha256 in acknowledged.uploads.items():
        status, error, name = stored.get(document_id, ("missing", "", ""))
        if not (status in ("in_review", "approved") or (status == "failed" and error)):
            yield f"The upload {document_id} is {status}."
        elif hashlib.sha256((instance.data_dir / "files" / name).read_bytes()).hexdigest() != sha256:
            yield f"The original of {document_id} has changed."
    if extra := stored.keys() - acknowledged.uploads.keys():
        yield f"Repeated uploads made documents of their own: {extra}"


def _lost_reviews(instance: Instance, acknowledged: Acknowledged) -> Iterator[str]:
    for (document_id, name), value in acknowledged.corrections.items():
        found = instance.query(
            "SELECT state, value_json ->> 'text', (SELECT count(*) FROM memory_episode e WHERE "
            "e.source = 'correction:' || c.id AND e.status = 'admitted' AND e.diagnosed_at IS NOT NULL) "
            "FROM documents_correction c WHERE document_id = %s AND field_id = %s",
            document_id,
            name,
        )
        if found != [("standing", value, 1)]:
            yield f"The correction of {name} in {document_id} to {value} is (state, value, episodes): {found}"
    for document_id in acknowledged.approvals:
        found = instance.query(
            "SELECT status FROM documents_review JOIN documents_document d ON d.id = document_id WHERE d.id = %s",
            document_id,
        )
        if found != [("approved",)]:
            yield f"The approval of {document_id} is: {found}"


def _faults_in_memory(instance: Instance) -> Iterator[str]:
    twins = "SELECT min(sentence) FROM memory_fact GROUP BY issuer_id, doc_type, field, key HAVING count(*) > 1"
    yield from (f"A fact is duplicated: {sentence}" for (sentence,) in instance.query(twins))
    overcounted = (
        "SELECT sentence FROM memory_fact f WHERE support > (SELECT count(*) FROM documents_document d "
        "WHERE d.status = 'approved' AND d.issuer_id = coalesce(f.issuer_id, d.issuer_id))"
    )
    yield from (f"A fact counts a document twice: {sentence}" for (sentence,) in instance.query(overcounted))
