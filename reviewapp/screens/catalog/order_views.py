"""Grouping and reordering a type's fields."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from reviewapp.accounts.roles import Permission
from reviewapp.administration.field_order import arrange_fields
from reviewapp.base.errors import RefusedError
from reviewapp.screens.catalog.views import done, type_named
from reviewapp.web.permissions import requires, signed_in


@requires(Permission.ADMINISTER, "GET", "POST")
def arrange(request: HttpRequest, name: str) -> HttpResponse:
    """The form has a `kind` and a `text` for each line in turn: a heading and its words, or a field and its name."""
    doc_type, refusal = type_named(name), ""
    order, heading = list[tuple[str, str]](), ""
    for kind, text in zip(request.POST.getlist("kind"), request.POST.getlist("text"), strict=False):
        if kind == "heading":
            heading = text.strip() or heading
        else:
            order.append((text, heading))
    if request.method == "POST":
        try:
            arrange_fields(doc_type, order, user=signed_in(request))
            return done(request, doc_type, "The groups and the order are saved.")
        except RefusedError as error:
            refusal = f"{error} The list below has the type's fields as they are now. Check it and save again."
    # What was sent stays, with the fields that somebody has added meanwhile at the top.
    placements, sent = {each.field_id: each for each in doc_type.placements.select_related("field")}, dict(order)
    groups = {name: "" if sent else each.group for name, each in placements.items() if name not in sent} | sent
    fields = [{"spec": placements[name].spec, "group": group} for name, group in groups.items() if name in placements]
    context = {"doc_type": doc_type, "fields": fields, "refusal": refusal}
    return render(request, "catalog/order.html", context, status=422 if refusal else 200)
