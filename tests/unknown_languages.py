"""Made-up reports in languages that have no vocabulary, spelt with the letters that the built-in fonts have."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from extraction.values import plain
from tests.filings import Sheet

# Each statement's rows: a field's name, or another row's figure.
INCOME = ("revenue", -61_310, "operating_income", -2_144, "net_income", "eps_diluted")
BALANCE = (31_207, 7_713, "cash", "total_assets", "total_equity", 14_119, "total_liabilities")
CASH_FLOWS = (3_318, "operating_cash_flow", "capital_expenditure", -1_527)
_YEARLY = {
    **{"revenue": 86_413, "operating_income": 12_907, "net_income": 8_633, "cash": 9_357, "total_assets": 64_821},
    **{"total_equity": 23_519, "total_liabilities": 41_302, "operating_cash_flow": 13_751},
    "capital_expenditure": -4_267,
}


@dataclass(frozen=True)
class Language:
    """`day` and `span` are formats. `labels` has a title and then the rows of each statement, with bars between."""

    issuer: str
    currency: str
    covers: tuple[str, str]
    labels: tuple[str, str, str]
    scale_note: str
    note: str
    day: str
    span: str
    months: str = ""
    thousands: str = " "
    prior_first: bool = False
    to_date_first: bool = False


FINNISH = Language(
    "Koivula Oyj",
    "EUR",
    ("Vuosikertomus", "Osavuosikatsaus"),
    (
        "Konsernin tuloslaskelma|Liikevaihto|Materiaalit ja palvelut|Liikevoitto|Tuloverot|Kauden voitto"
        "|Laimennettu osakekohtainen tulos",
        "Konsernin tase|Aineelliset hyödykkeet|Vaihto-omaisuus|Rahavarat|Varat yhteensä|Oma pääoma yhteensä"
        "|Ostovelat|Velat yhteensä",
        "Konsernin rahavirtalaskelma|Poistot|Liiketoiminnan rahavirta|Investoinnit aineellisiin|Maksetut osingot",
    ),
    "tuhatta euroa",
    "Liite",
    "{end.day}. {month}kuuta {end.year}",
    "{first}-{month}kuu\n{end.year}",
    "tammi helmi maalis huhti touko kesä heinä elo syys loka marras joulu",
)
POLISH = Language(
    "Wierzba S.A.",
    "PLN",
    ("Raport roczny", "Raport kwartalny"),
    (
        "Rachunek zysków i strat|Przychody ze sprzedazy|Koszt wlasny|Zysk operacyjny|Podatek dochodowy|Zysk netto"
        "|Rozwodniony zysk na akcje",
        "Sprawozdanie z sytuacji finansowej|Rzeczowe aktywa trwale|Zapasy|Srodki pieniezne|Aktywa razem"
        "|Kapital wlasny|Kredyty i pozyczki|Zobowiazania razem",
        "Rachunek przeplywów|Amortyzacja|Przeplywy z dzialalnosci operacyjnej|Nabycie srodków trwalych|Dywidendy",
    ),
    "w tys. zl",
    "Nota",
    "{end:%d.%m.%Y}",
    "od {start:%d.%m.%Y}\ndo {end:%d.%m.%Y}",
    to_date_first=True,
)
TURKISH = Language(
    "Kavak Demir Sanayi",
    "TRY",
    ("Faaliyet Raporu", "Ara Dönem Raporu"),
    (
        "Kar veya Zarar Tablosu|Hasilat|Satislarin maliyeti|Esas faaliyet kari|Vergi gideri|Dönem kari"
        "|Sulandirilmis pay basina kazanç",
        "Finansal Durum Tablosu|Maddi duran varliklar|Stoklar|Nakit ve nakit benzerleri|Toplam varliklar"
        "|Toplam özkaynaklar|Ticari borçlar|Toplam yükümlülükler",
        "Nakit Akis Tablosu|Amortisman|Isletme faaliyetlerinden nakit akislari|Duran varlik alimlari|Ödenen temettü",
    ),
    "Tutarlar bin Türk Lirasi olarak ifade edilmistir",
    "Dipnot",
    "{end.day} {month} {end.year}",
    "1 {first} -\n{end.day} {month} {end.year}",
    "Ocak Subat Mart Nisan Mayis Haziran Temmuz Agustos Eylül Ekim Kasim Aralik",
    thousands=".",
    to_date_first=True,
)
CZECH = Language(
    "Javor a.s.",
    "CZK",
    ("Javor a.s.", "Javor a.s."),
    (
        "Výkaz zisku a ztráty|Trzby|Výkonová spotreba|Provozní výsledek|Dan z príjmu|Výsledek za období"
        "|Zredený zisk na akcii",
        "Rozvaha|Dlouhodobý majetek|Zásoby|Penezní prostredky|Aktiva celkem|Vlastní kapitál|Úvery|Cizí zdroje",
        "Prehled o penezních tocích|Odpisy|Cistý tok z provozní cinnosti|Nákup stálých aktiv|Vyplacené podíly",
    ),
    "v tisících Kc",
    "Bod",
    "{end:%Y-%m-%d}",
    "{length} mesícu\n{end:%Y-%m-%d}",
    prior_first=True,
)


@dataclass(frozen=True)
class Report:
    """In thousands. `quarter` is None in an annual report. With `loss`, every period has one."""

    language: Language
    year: int
    quarter: int | None = None
    loss: bool = False

    @property
    def doc_type(self):
        return "quarterly_report" if self.quarter else "annual_report"

    def right(self):
        """Each field's value and page."""
        found = {"period_end": (_end(self.year, self._last).isoformat(), 3), "currency": (self.language.currency, 2)}
        lengths = (1 if self.quarter else 4, 4, self._last)
        for page, (rows, length) in enumerate(zip((INCOME, BALANCE, CASH_FLOWS), lengths, strict=True), 2):
            for name in (row for row in rows if isinstance(row, str)):
                figure = self._figure(name, self.year, self._last, length) * (1 if name == "eps_diluted" else 1000)
                found[name] = (plain(abs(figure) if name == "capital_expenditure" else figure), page)
        return found

    def pages(self):
        language, year, last = self.language, self.year, self._last
        lengths = [4] if not self.quarter else sorted({1, last}, reverse=language.to_date_first)
        order = slice(None, None, -1 if language.prior_first else 1)
        flows = [(each, last, length) for length in lengths for each in (year, year - 1)[order]]
        days = [(year, last, 4), (year - 1, 4, 4)][order]
        number = f"{self.quarter}/" if self.quarter else ""
        title = language.covers[bool(self.quarter)]
        cover = [title if title == language.issuer else f"{title} {number}{year}", language.issuer]
        statements = ((INCOME, flows, language.span), (BALANCE, days, language.day), (CASH_FLOWS, flows, language.span))
        return [cover, *(self._sheet(labels, *each) for labels, each in zip(language.labels, statements, strict=True))]

    @property
    def _last(self):
        return self.quarter or 4

    def _sheet(self, labels, rows, periods, heading):
        title, *names = labels.split("|")
        body = [
            (name, str(4 + 3 * at) if at % 2 else "", *(self._printed(self._figure(row, *each)) for each in periods))
            for at, (name, row) in enumerate(zip(names, rows, strict=True))
        ]
        columns = [self.language.note, *(self._heading(heading, *each) for each in periods)]
        width = 70 if len(periods) > 2 else 105
        return Sheet(title, columns, body, [self.language.scale_note], column_width=width)

    def _heading(self, form, year, last, length):
        months, start = self.language.months.split() or [""] * 12, date(year, 3 * max(last - length, 0) + 1, 1)
        names = {"first": months[start.month - 1], "month": months[3 * last - 1]}
        return form.format(start=start, end=_end(year, last), length=3 * length, **names)

    def _figure(self, row, year, last, length):
        if row == "eps_diluted":
            return round(self._figure("net_income", year, last, length) / 4000, 2)
        yearly = _YEARLY.get(row, row) * (-1 if self.loss and row in ("net_income", "operating_income") else 1)
        return Decimal(round(yearly * length / 4 * (1 + (4 * (year - 2020) + last) / 53)))

    def _printed(self, figure):
        return f"{figure:,}".translate(str.maketrans({",": self.language.thousands, ".": ","}))


def _end(year, quarter):
    return date(year + quarter // 4, 3 * quarter % 12 + 1, 1) - timedelta(days=1)
