"""A small instance with a fact of every kind, whose labels are those that a change to label comparison would move.

`tests.pinned.make` runs `teach` and pins the result. The tests then send the same issuers' later filings.
"""

import tempfile
from dataclasses import replace
from datetime import date
from pathlib import Path

from extraction.fields import FieldType
from extraction.lessons.kinds import GuidanceLesson
from memory.facts import authoring
from memory.models import Fact
from memory.scopes import Scope
from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Role
from reviewapp.demo.team import run_due_jobs
from reviewapp.workflow import type_and_issuer
from tests.documents import Inbox, type_in
from tests.filings import REPORT_FIELDS, Filing, Sheet
from tests.pinned import columns, forms
from tests.team import MILLION, THOUSAND, Team, amount, figures

YEARS = (2018, 2019, 2020)
NOTES, QUIRKS, COLUMNS, SHELL = "Müller & Söhne AG", "Birch Inc", "Cedar Ltd", "Holdco No. 2 LLC"
# By field: the title of a note, and the label of the row in it.
ROWS = {
    "tier_two": ("Regulatory capital", "Tier 2 capital"),
    "class_six": ("Net assets by share class", "Class R6"),
    "ten_years": ("Debt by maturity", "10 Years"),
    "stock": ("Working capital", "Inventories (note 12)"),
    "receivables": ("Working capital", "Receivables, net of allowance of ${allowance:,}"),
    "overheads": ("Expenses by function", "SG&A"),
    "research": ("Expenses by function", "R&D expenses"),
    "reserve": ("Movements in provisions", "Balance at 31 December {year}"),
    "provisions": ("Sonstige Erläuterungen", "Rückstellungen für Gewährleistungen"),
    "clients": ("Notes complémentaires", "Créances clients et comptes rattachés"),
}
# The row above it, where that differs only by a digit.
ABOVE = {"tier_two": "Tier 1 capital", "class_six": "Class R5", "ten_years": "3 Years"}
# In these years, the row of `research` has another name.
RENAMED_IN, RENAMED = (2020, 2021), "Product design & trials (note 7)"


def filing(issuer, year):
    """The pages of an issuer's annual report, and the values that its reviewer wants."""
    report = Filing(issuer, date(year, 12, 31), figures=figures(year), prior=figures(year - 1))
    return {NOTES: _with_notes, QUIRKS: _with_quirks, COLUMNS: _with_columns, SHELL: _plain}[issuer](report, year)


def teach():
    admin, reviewer = (User.objects.create_user(role.value, role=role) for role in (Role.ADMIN, Role.REVIEWER))
    with tempfile.TemporaryDirectory() as folder:
        team = Team(Inbox(Path(folder), reviewer, run_due_jobs), admin)
        for name in ROWS:
            team.add_field(name, types=["annual_report"])
        team.add_field("auditor", FieldType.TEXT, types=["annual_report"])
        for year in YEARS:
            for issuer in (NOTES, QUIRKS, COLUMNS, SHELL):
                review(team, team.receive_pages(filing(issuer, year)[0]), issuer, year)
        columns.teach(team, YEARS)
        forms.teach(team, YEARS)
    note = GuidanceLesson("Prüfen: SG&A in note 12 was restated in 2019.")
    authoring.write(note, field=REPORT_FIELDS[0], scope=Scope(), actor=admin)
    for fact in Fact.objects.filter(field="class_six"):
        (row,) = fact.lesson.sightings
        authoring.edit(fact, replace(fact.lesson, sightings=(replace(row, label="Class R6 shares"),)), actor=admin)


def review(team, document, issuer, year):
    if issuer == SHELL:
        type_and_issuer.identify_as(document.pk, user=team.reviewer, issuer="Damson Co")
        type_in(team.settled(document), "eps_diluted", "7.77", team.reviewer, note="Use Anhang 3 für Q4 & FY 2019.")
    tables = list(document.tables.values_list("name", flat=True))
    return team.finish(document, unchecked=tables, **filing(issuer, year)[1])


def _plain(report, year):
    return report.pages(), {}


def _with_notes(report, year):
    def figure(position, year):
        return 1103 + 617 * position + (year - 2010) * (13 + position)

    def cells(position):
        return f"{figure(position, year):,}", f"{figure(position, year - 1):,}"

    notes = {}
    for position, (name, (title, label)) in enumerate(ROWS.items()):
        label = RENAMED if name == "research" and year in RENAMED_IN else label
        rows = notes.setdefault(title, [(ABOVE.get(name, "Other items"), *cells(20 + position))])
        rows.append((label.format(year=year, allowance=1234 + 7 * (year - YEARS[0])), *cells(position)))
    sheets = [Sheet(title, [str(year), str(year - 1)], rows, ["(in millions)"]) for title, rows in notes.items()]
    auditor = ("Ash Audit LLP", "Beech Partners LLP", "Cork Review LLP")[year % 3]
    # A value that an earlier year had would be no new evidence.
    auditor = auditor.replace("LLP", "Group LLP") if year > YEARS[-1] else auditor
    pages = [*report.pages(), *sheets, [f"Abschlussprüfer gemäß § 318 HGB: {auditor}"]]
    wanted = {name: str(figure(position, year) * MILLION) for position, name in enumerate(ROWS)}
    return pages, wanted | {"auditor": auditor}


def _with_quirks(report, year):
    labels = {"operating_income": "Operating result (note 4)", "total_liabilities": None, "debt": "4.5% Notes & loans"}
    report = replace(report, labels=labels)
    parent = replace(report, figures=figures(year) | {"cash": year - 277}, prior={"cash": year - 278}).balance_sheet()
    wanted = {
        "cash": str((year - 277) * MILLION),
        "operating_income": None,
        "total_liabilities": amount("total_liabilities", year),
        "capital_expenditure": amount("capital_expenditure", year, -MILLION),
    }
    return [*report.pages(), replace(parent, title="Parent Company Balance Sheets (Société mère)")], wanted


def _with_columns(report, year):
    pages = replace(report, scale_note="", footer="Sums tally in K").pages()
    rows = [
        ("Cash and cash equivalents", f"{figures(year)['cash']:,}", f"{year - 131:,}"),
        ("Total assets", "64,800", "20,100"),
        ("Total liabilities", "100", "100"),
        ("Total equity", "200", "200"),
    ]
    pages[2] = Sheet("Consolidated Balance Sheets", [f"Group\n{year}", f"Société 1\n{year}"], rows, ["(in millions)"])
    return pages, {"cash": str((year - 131) * MILLION), "revenue": amount("revenue", year, THOUSAND)}
