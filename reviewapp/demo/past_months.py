"""Eight months in which a team works through its backlog of filings, at first with memory switched off.

The script says only what arrives and what people do. What is extracted, learned and measured is the product's own work.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import partial

from django.db import transaction

from reviewapp.demo import invoices, scenes
from reviewapp.demo.companies import FENWHISTLE, GREYSPINDLE, MARROWGATE, OBBLEBY, PELLUMBRA, TINDLEWICK, WRENHAVEN
from reviewapp.demo.models import Demo
from reviewapp.demo.prospectus import prospectus
from reviewapp.demo.reports import Company, DemoFiling, report
from reviewapp.demo.team import REVIEWERS, DemoTeam, team_at

ROUNDS = 8
_FIRST_ROUND, _DAYS_A_ROUND, _DAYS_A_FILING = 232, 30, 3
_MEMORY_ON = _FIRST_ROUND - 2 * _DAYS_A_ROUND
# Each company's first round. A lesson needs three filings to become active and then lives for 90 days, so the late
# starters end with a fact that is about to expire and one that is still pending.
_JOINING = ((FENWHISTLE, 3), (MARROWGATE, 0), (TINDLEWICK, 0), (OBBLEBY, 0), (GREYSPINDLE, 0), (PELLUMBRA, 6))
_Play = Callable[[DemoTeam], None]


@dataclass(frozen=True, slots=True)
class Scene:
    days_ago: float
    play: _Play


def play_history() -> None:
    """Carries on from wherever it was stopped. Each scene is one transaction."""
    script = _script(Demo.objects.get().started_at.year)
    while _play_next(script):
        pass


@transaction.atomic
def _play_next(script: list[Scene]) -> bool:
    demo = Demo.objects.select_for_update().get()
    if demo.scenes_played >= len(script):
        return False
    scene = script[demo.scenes_played]
    moment = demo.started_at - timedelta(days=scene.days_ago)
    with team_at(moment, seed=demo.scenes_played, memory=scene.days_ago <= _MEMORY_ON) as team:
        scene.play(team)
    demo.scenes_played += 1
    demo.save()
    return True


def _script(year: int) -> list[Scene]:
    """A demo stores how many scenes it has played, so a new strand goes at the end, whatever its dates."""
    return [*sorted(_filings(year), key=lambda scene: -scene.days_ago), *_new_type(year)]


def _filings(year: int) -> Iterator[Scene]:
    # Fourth quarters are left out, so that nothing learned here bears on the story's annual reports.
    quarters = [quarter for quarter in range(4 * (year - 4), 4 * year) if quarter % 4 != 3][-ROUNDS - 1 :]
    for number in range(ROUNDS):
        present = [company for company, joins in _JOINING if joins <= number]
        for place, company in enumerate(present):
            days_ago = _FIRST_ROUND - number * _DAYS_A_ROUND - place * _DAYS_A_FILING
            yield Scene(days_ago, _filing_arrives(company, quarters[number], number, place))
    yield Scene(_MEMORY_ON - _DAYS_A_ROUND + 1, scenes.field_added)
    yield from _other_types(year)
    yield from _last_days(year, quarters[-1])


def _filing_arrives(company: Company, quarter: int, number: int, place: int) -> _Play:
    if company is GREYSPINDLE and number == ROUNDS - 1:
        # Its fact reads one row, and now there are two.
        company = replace(company, second_capital_row="Furnace outlay")
    filing, reviewer = report(company, quarter), number + place
    if company is MARROWGATE and number == 1:
        return partial(scenes.reviewed_twice, filing=filing, reviewer=reviewer, mistyped="capital_expenditure")
    if company is TINDLEWICK and number == 0:
        return partial(scenes.reopened, filing=filing, reviewer=reviewer, mistyped="operating_income")
    return partial(scenes.reviewed_twice if reviewer % 5 == 4 else scenes.reviewed, filing=filing, reviewer=reviewer)


def _other_types(year: int) -> Iterator[Scene]:
    yield Scene(190, partial(scenes.rejected, filing=report(WRENHAVEN, 4 * (year - 9) + 3), reviewer=0))
    for back, days_ago in ((3, 150), (2, 70)):
        yield Scene(days_ago, partial(scenes.reviewed, filing=report(WRENHAVEN, 4 * (year - back) + 3), reviewer=back))
    yield Scene(120, partial(scenes.reviewed, filing=prospectus(year - 2), reviewer=1))


def _new_type(year: int) -> Iterator[Scene]:
    """Two layouts, each from two carriers. The last invoice is from a carrier that nobody has seen."""
    yield Scene(4.4, scenes.type_added)
    carriers = (invoices.BRAMBLECOTE, invoices.ELDERWICK, invoices.CORVANE, invoices.FARROWAY)
    for number, carrier in enumerate((*carriers, *carriers[:2])):
        issued = date(year - 1, 12, 1 + 3 * number)
        yield Scene(4.3 - number / 2, partial(scenes.sample_reviewed, carrier=carrier, issued=issued, reviewer=number))
    for days_ago, carrier in ((0.9, invoices.FARROWAY), (0.7, invoices.DUNNOCK)):
        yield Scene(days_ago, partial(scenes.invoice_arrives, filing=invoices.invoice(carrier, date(year - 1, 12, 20))))


def _last_days(year: int, quarter: int) -> Iterator[Scene]:
    def latest(company: Company) -> DemoFiling:
        return report(company, quarter)

    question = "Do we count the refits in “Hulls laid down and refitted” as capital expenditure?"
    yield Scene(5, scenes.facts_expire)
    yield Scene(4.9, partial(scenes.facts_decided, but_for=OBBLEBY))
    yield Scene(4.5, partial(scenes.asked_about, filing=latest(MARROWGATE), question=question))
    annual = report(WRENHAVEN, 4 * year - 1)
    yield Scene(2.5, partial(scenes.reviewed_twice, filing=annual, reviewer=2, mistyped="cash", settled=False))
    yield Scene(2, partial(scenes.waiting, filing=latest(OBBLEBY), due_in=7, assignee=REVIEWERS[0]))
    yield Scene(1.2, partial(scenes.waiting, filing=prospectus(year - 1), due_in=9))
    yield Scene(0.5, partial(scenes.waiting, filing=latest(TINDLEWICK), due_in=12))
    yield Scene(0.2, partial(scenes.cut_off, filing=latest(FENWHISTLE)))
