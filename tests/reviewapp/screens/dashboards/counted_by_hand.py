"""A history small enough to count by hand. Every report has 12 values; Acme's capex row has a name of its own.

month  document  first by  seconds  what happened
Jan    acme-1    ann       30       capex corrected
Jan    acme-2    bob       60       capex corrected too, before acme-1 was approved: a repeat
Mar    acme-3    ann       10       capex right thanks to memory, and accepted; the lesson becomes an active fact
Mar    birch-1   bob       none     a quarterly report; cash left unchecked
Mar    birch-2   bob       20       rejected
Jun    acme-4    ann       40       the fact's capex is changed to "not reported", as read without memory
Jun    birch-3   ann       50       cash mistyped, caught by bob's second review, settled by the admin
Jun    birch-4   bob       70       approved, reopened, and its revenue corrected
Jun    birch-5                      waiting since 10 June
"""

from datetime import UTC, date, datetime

import time_machine

from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Role
from reviewapp.catalog.models import DocumentType, SecondReview
from reviewapp.demo.team import run_due_jobs
from reviewapp.documents import claims
from reviewapp.jobs.registry import QUEUES
from reviewapp.workflow import corrections, decisions
from tests.documents import Inbox, approve, type_in

CAPEX = "capital_expenditure"
TODAY = datetime(2025, 6, 14, 12, tzinfo=UTC)


def run_jobs():
    run_due_jobs(QUEUES)


class History:
    def __init__(self, folder):
        self.ann, self.bob = map(User.objects.create_user, ("ann", "bob"))
        self.admin = User.objects.create_user("chief", role=Role.ADMIN)
        self.inbox = Inbox(folder, self.ann, run_jobs)
        # 2 June is within the 90 days of the fact made on 10 March.
        for month, day, play in ((1, 10, self.january), (3, 10, self.march), (6, 2, self.june), (6, 10, self.lately)):
            with time_machine.travel(datetime(2025, month, day, 9, tzinfo=UTC).timestamp(), tick=False) as self.clock:
                play()
                run_jobs()

    def january(self):
        both = [(self.acme(1), self.ann, 30), (self.acme(2), self.bob, 60)]
        for document, user, seconds in both:
            self.look_at(document, user, seconds)
            type_in(document, CAPEX, "4260m", user)
            claims.release(document.pk, user=user)
        for document, user, _ in both:
            approve(document, user)

    def march(self):
        approve(corrections.accept(self.look_at(self.acme(3), self.ann, 10).pk, [CAPEX], user=self.ann), self.ann)
        approve(self.birch(1, form="10-Q"), self.bob, unchecked=["cash"])
        decisions.reject(self.look_at(self.birch(2), self.bob, 20).pk, user=self.bob, reason="A draft")

    def june(self):
        overruled = self.look_at(self.acme(4), self.ann, 40)
        approve(type_in(overruled, CAPEX, None, self.ann), self.ann)

        DocumentType.objects.update(second_review=SecondReview.ALWAYS)
        slipped = self.look_at(self.birch(3), self.ann, 50)
        approve(type_in(slipped, "cash", "9530m", self.ann), self.ann)
        approve(slipped, self.bob)
        approve(type_in(slipped, "cash", "9350m", self.admin), self.admin)
        DocumentType.objects.update(second_review=SecondReview.OFF)

        reopened = approve(self.look_at(self.birch(4), self.bob, 70), self.bob)
        decisions.reopen(reopened.pk, user=self.admin, reason="Revenue is in thousands")
        type_in(reopened, "revenue", "86400k", self.ann)
        # The page says millions, so the figure teaches only once its flag is accepted.
        approve(corrections.accept(reopened.pk, ["revenue"], user=self.ann), self.ann)

    def lately(self):
        self.birch(5)

    def acme(self, number):
        return self.filing("Acme Corp", number, labels={CAPEX: "Workshop outlay"})

    def birch(self, number, **options):
        return self.filing("Birch Inc.", number, **options)

    def filing(self, issuer, number, **options):
        name = f"{issuer.split()[0].lower()}-{number}"
        return self.inbox.ready(name=name, issuer=issuer, period_end=date(2019 + number, 12, 31), **options)

    def look_at(self, document, user, seconds):
        claims.claim(document.pk, user=user)
        self.clock.shift(seconds)
        return document
