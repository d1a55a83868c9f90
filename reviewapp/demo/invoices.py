"""Freight invoices: a type that Errata does not ship, from carriers who use one of two billing systems."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from random import Random

from extraction.fields import FieldSpec, FieldType
from extraction.values import plain
from reviewapp.demo.reports import DemoFiling
from reviewapp.demo.typeset import Grid, GridRow, Placed, Text, typeset_form

TYPE, TYPE_LABEL = "freight_invoice", "Freight invoice"
FIELDS = (
    FieldSpec("invoice_number", "Invoice number", FieldType.TEXT),
    FieldSpec("invoice_date", "Invoice date", FieldType.DATE),
    FieldSpec("consignee", "Consignee", FieldType.TEXT),
    FieldSpec("freight_charge", "Freight charge", FieldType.MONEY),
    FieldSpec("amount_due", "Amount due", FieldType.MONEY),
)
_CUSTOMERS = (
    "Ashgrove Bakery",
    "Harrowby Garden Centre",
    "Larkspur Stationers",
    "Mossbank Cycle Works",
    "Nettlefold and Daughters",
    "Owlcote Toys",
    "Pinchbeck Tea Rooms",
    "Rookery Books",
    "Saltmarsh Chandlery",
)
_TOWNS = ("Brindlemouth", "Cawdle", "Dunmarrow", "Eastwhistle", "Fallowmere", "Gorsey")
_STREETS = ("Quay Road", "Depot Lane", "Canal Street", "Gasworks Row")


@dataclass(frozen=True, slots=True)
class _Shipment:
    number: str
    issued: date
    shipper: str
    consignee: str
    towns: list[str]
    weight: int
    freight: Decimal
    fuel: Decimal
    handling: Decimal

    @property
    def total(self) -> Decimal:
        return self.freight + self.fuel + self.handling


@dataclass(frozen=True, slots=True)
class Carrier:
    name: str
    colour: str
    layout: Callable[[str, str, _Shipment], Iterator[Placed]]


def invoice(carrier: Carrier, issued: date) -> DemoFiling:
    chance = Random(f"{carrier.name} {issued:%m-%d}")
    shipper, consignee = chance.sample(_CUSTOMERS, 2)
    initials = "".join(word[0] for word in carrier.name.split()[:2])
    number, weight = f"{initials}-{chance.randrange(10_000, 99_999)}", chance.randrange(300, 9000)
    charges = (Decimal(chance.randrange(least, 6 * least)) / 100 for least in (60_000, 5_000, 1_500))
    shipment = _Shipment(number, issued, shipper, consignee, chance.sample(_TOWNS, 2), weight, *charges)
    own = Random(carrier.name)
    address = f"{own.randrange(2, 90)} {own.choice(_STREETS)}, {own.choice(_TOWNS)}"
    content = typeset_form(carrier.name, list(carrier.layout(carrier.name, address, shipment)), colour=carrier.colour)
    texts = (number, issued.isoformat(), consignee, plain(shipment.freight), plain(shipment.total))
    truth = {field.name: text for field, text in zip(FIELDS, texts, strict=True)}
    return DemoFiling(f"{number.lower()}.pdf", content, truth, {})


def _labels_beside(carrier: str, address: str, shipment: _Shipment) -> Iterator[Placed]:
    yield Placed(Text(carrier, "title"), 0, 56)
    yield Placed(Text(address, "caption"), 0, 82)
    yield Placed(Text("FREIGHT INVOICE", "heading"), 300, 62)
    details = {
        "Invoice number": shipment.number,
        "Shipped": _day(shipment.issued - timedelta(days=4)),
        "Issued": _day(shipment.issued),
        "Pay by": _day(shipment.issued + timedelta(days=30)),
        "Gross weight": f"{shipment.weight:,} kg",
    }
    for row, (label, text) in enumerate(details.items()):
        yield Placed(Text(f"{label}:", "caption"), 300, 122 + 20 * row)
        yield Placed(Text(text), 382, 120 + 20 * row)
    yield from _party("Collected from", shipment.shipper, shipment.towns[0], 0, 122)
    yield from _party("Delivered to", shipment.consignee, shipment.towns[1], 0, 182)
    yield Placed(_charges(shipment, "Charges", ("Line haul", "Fuel surcharge", "Tail lift", "Total to pay")), 0, 270)
    yield Placed(Text("Please quote the invoice number with your payment.", "footnote"), 0, 390)


def _labels_above(carrier: str, address: str, shipment: _Shipment) -> Iterator[Placed]:
    yield Placed(Text("BILL FOR CARRIAGE", "heading"), 0, 62)
    yield Placed(Text(carrier, "title"), 250, 56)
    yield Placed(Text(address, "caption"), 250, 82)
    details = {
        "Our reference": shipment.number,
        "Tax point": shipment.issued.isoformat(),
        "Loaded on": (shipment.issued - timedelta(days=2)).isoformat(),
        "Chargeable kilos": f"{shipment.weight:,}",
    }
    for column, (label, text) in enumerate(details.items()):
        yield Placed(Text(label, "caption"), 125 * column, 130)
        yield Placed(Text(text), 125 * column, 144)
    yield from _party("Sender of goods", shipment.shipper, shipment.towns[0], 0, 196)
    yield from _party("Receiver of goods", shipment.consignee, shipment.towns[1], 250, 196)
    yield Placed(_charges(shipment, "Net", ("Carriage", "Diesel levy", "Waiting time", "Amount due")), 0, 290)
    yield Placed(Text("Goods are carried under our conditions of trade.", "footnote"), 0, 410)


def _party(label: str, name: str, town: str, left: float, top: float) -> Iterator[Placed]:
    for row, text in enumerate((Text(label, "caption"), Text(name), Text(town))):
        yield Placed(text, left, top + 15 * row)


def _charges(shipment: _Shipment, heading: str, labels: tuple[str, ...]) -> Grid:
    amounts = zip(labels, (shipment.freight, shipment.fuel, shipment.handling, shipment.total), strict=True)
    return Grid([heading], [GridRow(label, [f"${each:,.2f}"], total=label == labels[-1]) for label, each in amounts])


def _day(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


BRAMBLECOTE = Carrier("Bramblecote Haulage", "#1f4e79", _labels_beside)
CORVANE = Carrier("Corvane Road Freight", "#8c3b1f", _labels_beside)
DUNNOCK = Carrier("Dunnock Carriers", "#3f6b1f", _labels_beside)
ELDERWICK = Carrier("Elderwick Transport", "#6b2d5c", _labels_above)
FARROWAY = Carrier("Farroway Logistics", "#0f6466", _labels_above)
