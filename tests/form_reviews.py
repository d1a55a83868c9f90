"""A team that reviews made-up forms of a type of its own, through the real workflow."""

from itertools import count

from reviewapp.administration import catalog
from reviewapp.documents.lookup import get_document
from reviewapp.workflow import corrections
from reviewapp.workflow.type_and_issuer import identify_as
from tests.documents import approve, type_in
from tests.forms import write_form


class FormReviews:
    """The type has the fields that `layout` fills."""

    def __init__(self, team, label, layout):
        self.team, self.seeds = team, count(1)
        self.doc_type = catalog.add_type_called(label, user=team.admin)
        for spec in write_form(team.inbox.folder / "sample.pdf", layout).fields.values():
            catalog.add_field(self.doc_type, name=spec.name, label=spec.label, field_type=spec.type, user=team.admin)

    def receive(self, layout, **options):
        """The document once it has been read, and what its form really says."""
        seed = next(self.seeds)
        form = write_form(self.team.inbox.folder / f"form-{seed}.pdf", layout, seed=seed, **options)
        return self.team.settled(self.team.inbox.upload(form.path.read_bytes(), form.path.name)), form

    def identify(self, document, form):
        identify_as(document.pk, user=self.team.reviewer, doc_type=self.doc_type.name, issuer=form.sender)
        return self.team.settled(document)

    def approve(self, document, form):
        """Types in what is wrong, with its page, and accepts the rest. The jobs that follow are left to be run."""
        reviewer = self.team.reviewer
        for value in document.field_values.all():
            name, click = value.field_id, form.clicks.get(value.field_id)
            if value.text != form.values.get(name):
                type_in(document, name, form.values.get(name), reviewer, page=click and click.page, literal=True)
        if flagged := [each.field_id for each in document.field_values.all() if each.needs_attention]:
            corrections.accept(document.pk, flagged, user=reviewer)
        approve(get_document(document.pk), reviewer)

    def review(self, layout, **options):
        document, form = self.receive(layout, **options)
        self.approve(self.identify(document, form), form)
        return self.team.settled(document)
