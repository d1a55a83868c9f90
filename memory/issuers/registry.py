"""Finding, creating and naming issuers."""

import re
from collections.abc import Mapping, Sequence

from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from extraction.text.punctuation import with_full_stop
from memory.issuers.names import name_key
from memory.models.issuers import NAME_LENGTH, Issuer, IssuerIdentifier, IssuerName

# These do not identify an issuer: a ticker passes from one company to the next, and a fund family has many.
_UNSTABLE_SCHEMES = frozenset({"ticker", "isin"})


class IssuerNameError(ValueError):
    """The name cannot be used; the message says why."""


def find_issuer(name: str) -> Issuer | None:
    """By current name, alias or former name, ignoring case, punctuation and a missing legal form."""
    wanted = name_key(name)
    same_stem = list(IssuerName.objects.filter(stem=wanted.stem).select_related("issuer"))
    for known in same_stem:
        if known.key == wanted.key:
            return known.issuer
    fitting = {known.issuer for known in same_stem if name_key(known.name).compatible_with(wanted)}
    return fitting.pop() if len(fitting) == 1 else None


def search_issuers(text: str) -> QuerySet[Issuer]:
    """Those with the text in any of their names, ignoring case and punctuation."""
    if stem := name_key(text).stem:
        return Issuer.objects.filter(pk__in=IssuerName.objects.filter(stem__contains=stem).values("issuer"))
    return Issuer.objects.all()


def aliases_of(issuer: Issuer) -> list[IssuerName]:
    """Every name but the current one."""
    current = name_key(issuer.name).key
    return [each for each in issuer.names.all() if each.key != current]


def find_or_create_issuer(name: str) -> Issuer:
    name = valid_name(name)
    if issuer := find_issuer(name):
        return issuer
    try:
        with transaction.atomic():
            issuer = Issuer.objects.create(name=name)
            _name_row(issuer, name).save()
            return issuer
    except IntegrityError:
        return IssuerName.objects.get(key=name_key(name).key).issuer


def issuer_of_filing(name: str | None, former_names: Sequence[str], identifiers: Mapping[str, str]) -> Issuer | None:
    """Match a cover page to its issuer, creating one if need be, and keep the names and numbers that are new."""
    names = [valid_name(each) for each in (name, *former_names) if each and _usable(each)]
    numbers = {
        scheme: number
        for scheme, printed in identifiers.items()
        if scheme not in _UNSTABLE_SCHEMES and (number := re.sub(r"\W", "", printed).upper().lstrip("0")[:60])
    }
    named = next(filter(None, map(find_issuer, names)), None)
    issuer = named or _find_by_number(numbers) or (find_or_create_issuer(names[0]) if names else None)
    if issuer:
        free = [each for each in names if find_issuer(each) in (None, issuer)]
        IssuerName.objects.bulk_create([_name_row(issuer, each) for each in free], ignore_conflicts=True)
        IssuerIdentifier.objects.bulk_create(
            [IssuerIdentifier(issuer=issuer, scheme=scheme, value=value) for scheme, value in numbers.items()],
            ignore_conflicts=True,
        )
    return issuer


def add_alias(issuer: Issuer, name: str) -> IssuerName:
    """Refuses a name that finds another issuer, even without its legal form: it would take that one's filings."""
    row = _name_row(issuer, valid_name(name))
    owner = find_issuer(row.name)
    if owner in (None, issuer):
        alias, _ = IssuerName.objects.get_or_create(
            key=row.key, defaults={"issuer": issuer, "name": row.name, "stem": row.stem}
        )
        owner = alias.issuer
        if owner == issuer:
            return alias
    raise IssuerNameError(
        f"“{row.name}” is already a name of {with_full_stop(str(owner))} Merge the two if they are one."
    )


def remove_alias(alias: IssuerName) -> None:
    if alias.key == name_key(alias.issuer.name).key:
        raise IssuerNameError("That is the issuer's current name. Rename the issuer first.")
    alias.delete()


def rename_issuer(issuer: Issuer, name: str) -> None:
    """The old name stays as an alias."""
    add_alias(issuer, name)
    issuer.name = valid_name(name)
    issuer.save(update_fields=["name"])


def delete_if_unused(issuer: Issuer) -> bool:
    """Delete the issuer if nothing refers to it, as when it was created from a misread cover."""
    for relation in Issuer._meta.related_objects:
        model = relation.field.model
        if model in (IssuerName, IssuerIdentifier):
            continue
        if model._default_manager.filter(**{relation.field.name: issuer}).exists():
            return False
    issuer.delete()
    return True


def _find_by_number(numbers: Mapping[str, str]) -> Issuer | None:
    for scheme, value in numbers.items():
        if known := IssuerIdentifier.objects.filter(scheme=scheme, value=value).select_related("issuer").first():
            return known.issuer
    return None


def _usable(name: str) -> bool:
    return bool(name_key(name).stem) and len(name) <= NAME_LENGTH


def valid_name(name: str) -> str:
    name = " ".join(name.split())
    if not _usable(name):
        raise IssuerNameError(f"An issuer's name needs a letter or digit, and at most {NAME_LENGTH} characters.")
    return name


def _name_row(issuer: Issuer, name: str) -> IssuerName:
    reduced = name_key(name)
    return IssuerName(issuer=issuer, name=name, key=reduced.key, stem=reduced.stem)
