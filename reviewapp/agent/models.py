"""What is kept of a run besides its result. Model text is held as bytes, since jsonb refuses some of it."""

import msgspec
from django.db import models

from extraction.llm.messages import Call
from reviewapp.documents.models import Document, Run


class Checkpoint(models.Model):
    """A run's working memory after its last step. The table is unlogged, since model replies and OCR are kept apart."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="+", db_constraint=False)
    # A digest of what the run was given. Only a run that is given the same may resume it.
    inputs = models.CharField(max_length=32)
    state = models.BinaryField()

    def __str__(self) -> str:
        return f"Checkpoint of {self.document_id}"


class Reply(models.Model):
    """A call to the model about a document, written as soon as it returns so that it is never paid for twice."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="+", db_index=False)
    # A digest of the model's name and the request; empty for a call that failed.
    request = models.CharField(max_length=32, blank=True)
    call = models.BinaryField()
    # A run has included it in its tokens and cost.
    counted = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["document", "request"], name="reply_by_request")]

    def __str__(self) -> str:
        return f"Reply {self.pk}"


class KeptAnswer(models.Model):
    """The model's checked answer for one field. Unlike a `Reply`, it is reused when fields are grouped differently."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="+", db_index=False)
    model = models.CharField(max_length=300)
    topic = models.CharField(max_length=32)
    answer = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "model", "topic"], name="one_answer_a_topic")]

    def __str__(self) -> str:
        return f"Answer {self.pk}"


class Transcript(models.Model):
    """Everything that one run sent to the model, and got back."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="+")
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"Transcript of run {self.run_id}"

    @classmethod
    def calls_of(cls, run: Run) -> list[Call]:
        content = cls.objects.filter(run=run).values_list("content", flat=True).first()
        return msgspec.json.decode(content, type=list[Call]) if content else []
