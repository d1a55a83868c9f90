"""Layouts for `tests.forms.write_form`, each set as such forms usually are."""

from decimal import Decimal

from tests.forms import Bold


def _items(pen, y, places, headings, written="{:,.2f}", marks=",."):
    """Returns the place under the list, its sum, and the tax on that."""
    y, goods = pen.row(y, places, headings, bold=True) + 4, pen.goods()
    for name, count, *amounts in goods:
        y = pen.row(y, places, (name, str(count), *(pen.money("", each, written, marks) for each in amounts)))
    net = sum(each[-1] for each in goods)
    return y + 8, net, (net * Decimal("0.19")).quantize(net)


def boxed_invoice(pen):
    """Headings and values are centred in ruled boxes, and the total has a fixed place."""
    pen.lines(40, 56, [Bold(pen.sender), *pen.address()], size=11)
    pen.text(572, 60, "Invoice", size=22, bold=True, align=1)
    pen.row(90, (470, 538), ("Date", "Invoice #"), align=0.5)
    pen.row(112, (470, 538), (pen.date("invoice_date"), pen.code("invoice_number", "####")), align=0.5)
    for x, label, name in ((40, "Bill To", "customer"), (320, "Ship To", "")):
        pen.box(x, 150, 230, 90)
        pen.text(x + 10, 164, label)
        pen.lines(x + 4, 186, [pen.company(name), *pen.address()], 215)
    pen.row(272, (290, 370, 450, 535), ("P.O. No.", "Terms", "Due Date", "Rep"), align=0.5)
    terms = pen.fill("terms", pen.pick(("Net 30", "Due on receipt", "Net 15")))
    cells = pen.code("purchase_order", "PO-#####"), terms, pen.date("due_date", later=30), pen.code("", "@@")
    pen.row(295, (290, 370, 450, 535), cells, align=0.5)
    _, net, tax = _items(pen, 325, (44, -380, -470, -568), ("Description", "Qty", "Rate", "Amount"))
    pen.row(660, (400, -568), (Bold("Sales Tax (19.0%)"), pen.money("tax", tax, "${:,.2f}")))
    pen.text(400, 690, "Total", size=14, bold=True)
    pen.text(568, 690, pen.money("total", net + tax, "${:,.2f}"), align=1)
    pen.text(44, 690, "Thank you for your business.")


def plain_invoice(pen):
    """No colons and no rules. The totals follow the items."""
    pen.text(30, 50, "Invoice", size=18, bold=True)
    pen.text(582, 50, pen.sender, size=14, bold=True, align=1)
    pen.row(80, (30, 108), ("Invoice number", pen.code("invoice_number", "@#@@##@#-000#")), bold=True)
    pen.row(93, (30, 108), ("Date of issue", pen.date("invoice_date", "%B %-d, %Y")))
    pen.row(106, (30, 108), ("Date due", due := pen.date("due_date", "%B %-d, %Y", 14)))
    pen.row(119, (30, 108), ("PO number", pen.code("purchase_order", "45#######")))
    pen.lines(30, 150, [Bold(pen.sender), *pen.address(), "United States"])
    pen.lines(250, 150, [Bold("Bill to"), pen.company("customer"), *pen.address(), "United States"], 190)
    pen.text(30, 245, f"Payment due {due}", size=13, bold=True)
    pen.text(30, 265, "Pay online")
    y, net, tax = _items(pen, 300, (30, -420, -500, -582), ("Description", "Qty", "Unit price", "Amount"), "${:,.2f}")
    for label, name, amount in (("Subtotal", "", net), ("Tax", "tax", tax), ("Total", "total", net + tax)):
        y = pen.row(y, (306, -582), (label, pen.money(name, amount, "${:,.2f}")))
    pen.row(y, (306, -582), ("Amount due", f"${net + tax:,.2f} USD"), bold=True)


def stacked_invoice(pen):
    """Bold labels stand over their values. The customer has no label."""
    pen.text(40, 120, "TAX INVOICE", size=24)
    pen.lines(80, 150, [pen.company("customer"), *pen.address()], 200)
    boxes = {
        "Invoice Date": pen.date("invoice_date", "%-d %b %Y"),
        "Invoice Number": pen.code("invoice_number", "INV-0###"),
        "Reference": pen.code("purchase_order", "@@ ####"),
        "VAT Number": pen.code("", "### #### ##"),
    }
    for number, (label, value) in enumerate(boxes.items()):
        pen.lines(350, 105 + 30 * number, [Bold(label), value])
    pen.lines(460, 105, [pen.sender, *pen.address()], 130)
    y, net, tax = _items(pen, 280, (40, -360, -450, -572), ("Description", "Quantity", "Unit Price", "Amount GBP"))
    for label, name, amount in (
        ("Subtotal", "", net),
        ("TOTAL VAT 19%", "tax", tax),
        ("TOTAL GBP", "total", net + tax),
    ):
        y = pen.row(y, (-490, -572), (label, pen.money(name, amount)))
    pen.text(40, y + 24, "Due Date: ", pen.date("due_date", "%-d %b %Y", 20), bold=True, size=11)
    pen.text(40, y + 38, "Please quote the invoice number when you pay by bank transfer.")


def typewritten_invoice(pen):
    """A line holds several labels, with only spaces between them."""
    pen.font = "Courier"
    pen.lines(40, 50, [pen.sender.upper(), *pen.address()])
    pen.text(306, 100, "*** I N V O I C E ***", align=0.5)
    number, day = pen.code("invoice_number", "9#######"), pen.date("invoice_date", "%m/%d/%y")
    pen.text(40, 130, "INVOICE NO: ", number, " INVOICE DATE: ", day, "  PAGE: 1")
    order, terms = pen.code("purchase_order", "@####"), pen.fill("terms", pen.pick(("NET 30", "COD", "2% 10 NET 30")))
    pen.text(40, 142, "CUST PO...: ", order, " " * (10 - len(order)), "TERMS: ", terms)
    pen.text(
        40, 154, "SHIP VIA..: ", pen.fill("carrier", pen.pick(("OUR TRUCK", "RAIL", "AIR FREIGHT"))), " FOB: ORIGIN"
    )
    for x, label, name in ((40, "SOLD TO:", "customer"), (320, "SHIP TO:", "")):
        pen.text(x, 184, label)
        pen.lines(x + 49, 184, [pen.company(name), *pen.address()], 200)
    y, net, tax = _items(pen, 270, (40, -340, -440, -560), ("ITEM DESCRIPTION", "SHIPPED", "PRICE", "EXTENSION"))
    pen.row(y + 10, (-200, -320, -440, -560), ("MERCHANDISE", "FREIGHT", "SALES TAX", "INVOICE TOTAL"))
    cells = pen.money("", net), "0.00", pen.money("tax", tax), pen.money("total", net + tax)
    pen.row(y + 22, (-200, -320, -440, -560), cells)


def german_invoice(pen):
    pen.text(560, 60, pen.sender, size=15, bold=True, align=1)
    pen.text(60, 130, f"{pen.sender} · Hafenweg 4 · 20457 Hamburg", size=6)
    pen.lines(60, 148, [pen.company("kunde"), "Lindenstraße 12", "50674 Köln"], 230, size=10)
    boxes = {
        "Rechnungs-Nr.": pen.code("rechnungsnummer", "RE-2024/####"),
        "Rechnungsdatum": pen.date("rechnungsdatum", "%d.%m.%Y"),
        "Lieferdatum": pen.date("lieferdatum", "%d/%m/%Y", -3),
        "Ihre Kundennummer": pen.code("kundennummer", "1####"),
        "Ihr Ansprechpartner": pen.person("ansprechpartner"),
    }
    for number, cells in enumerate(boxes.items()):
        pen.row(148 + 13 * number, (350, -560), cells, size=8)
    pen.text(60, 260, f"Rechnung Nr. {boxes['Rechnungs-Nr.']}", size=14, bold=True)
    pen.lines(
        60, 285, ["Sehr geehrte Damen und Herren,", "vielen Dank für Ihren Auftrag. Wir stellen Ihnen in Rechnung:"]
    )
    euros = "{:,.2f} €", ".,"
    y, net, tax = _items(pen, 330, (60, -380, -470, -560), ("Bezeichnung", "Menge", "Einzelpreis", "Gesamt"), *euros)
    y = pen.row(y, (60, -560), ("Summe netto", pen.money("netto", net, *euros)))
    y = pen.row(y, (60, -560), ("zzgl. 19 % USt.", pen.money("umsatzsteuer", tax, *euros)))
    y = pen.row(y, (60, -560), ("Gesamtbetrag", pen.money("gesamtbetrag", net + tax, *euros)), bold=True)
    pen.text(60, y + 14, "Zahlbar ohne Abzug bis zum ", pen.date("zahlbar_bis", "%d.%m.%Y", 14), ".")


def purchase_order(pen):
    pen.lines(40, 56, [Bold(pen.sender), *pen.address(), "Phone: (555) 010-4477"], size=10)
    pen.text(572, 60, "PURCHASE ORDER", size=20, bold=True, align=1)
    for y, label, value in ((84, "DATE", pen.date("order_date")), (98, "PO #", pen.code("order_number", "######"))):
        pen.text(480, y, label, align=1)
        pen.text(530, y, value, align=0.5)
    pen.lines(40, 150, [Bold("VENDOR"), pen.company("vendor"), *pen.address()], 210)
    pen.lines(350, 150, [Bold("SHIP TO"), pen.person("attention"), pen.sender, *pen.address()], 210)
    places = 100, 230, 350, 490
    pen.row(250, places, ("REQUISITIONER", "SHIP VIA", "F.O.B.", "SHIPPING TERMS"), bold=True, align=0.5)
    via = pen.fill("ship_via", pen.pick(("Ground", "Next day air", "Own truck")))
    pen.row(266, places, (pen.person("requisitioner"), via, "Destination", "Prepaid"), align=0.5)
    y, net, tax = _items(pen, 300, (40, -380, -470, -572), ("DESCRIPTION", "QTY", "UNIT PRICE", "TOTAL"))
    pen.text(40, y, "Comments or Special Instructions", bold=True)
    for label, name, amount in (("SUBTOTAL", "subtotal", net), ("TAX", "tax", tax)):
        y = pen.row(y, (420, -572), (label, pen.money(name, amount)))
    y = pen.row(y, (420, -572), ("SHIPPING", "-"))
    pen.row(y, (420, 490, -572), ("TOTAL", "$", pen.money("total", net + tax)), bold=True)


def bill_of_lading(pen):
    """Numbered boxes, each with a small label in its corner."""
    pen.text(36, 48, pen.sender, size=13, bold=True)
    pen.text(576, 48, "BILL OF LADING", size=14, bold=True, align=1)
    ports = ("ROTTERDAM", "LONG BEACH, CA", "PORT KLANG", "SANTOS", "LE HAVRE")
    vessel = f"{pen.pick('NORDIC PACIFIC CORAL')} {pen.pick('STAR DAWN TRADER')} V.{pen.code('', '0##E')}"
    for x, y, width, height, label, *texts in (
        (36, 60, 280, 70, "2. EXPORTER (Principal or seller)", pen.company("shipper"), *pen.address()),
        (316, 60, 130, 30, "5. DOCUMENT NUMBER", pen.code("booking_number", "#########")),
        (446, 60, 130, 30, "5a. B/L NUMBER", pen.code("bill_number", "@@@@#######")),
        (316, 90, 260, 40, "6. EXPORT REFERENCES", pen.code("export_reference", "REF ##-####")),
        (36, 130, 280, 70, "3. CONSIGNED TO", pen.company("consignee"), *pen.address()),
        (316, 130, 260, 70, "7. FORWARDING AGENT (Name and address)", pen.company(), *pen.address()),
        (36, 200, 140, 26, "14. EXPORTING CARRIER", pen.fill("vessel", vessel)),
        (176, 200, 140, 26, "15. PORT OF LOADING/EXPORT", pen.fill("port_of_loading", pen.pick(ports))),
        (316, 200, 260, 26, "10. LOADING PIER/TERMINAL", "PIER 400"),
        (36, 226, 140, 26, "16. FOREIGN PORT OF UNLOADING", pen.fill("port_of_unloading", pen.pick(ports))),
        (176, 226, 140, 26, "17. PLACE OF DELIVERY", pen.pick(ports)),
        (316, 226, 260, 26, "11. TYPE OF MOVE", "CY/CY"),
    ):
        pen.box(x, y, width, height)
        pen.text(x + 2, y + 7, label, size=6)
        pen.lines(x + 8, y + 20, texts, width - 16, font="Courier")
    places = 40, 150, 230, -500, -572
    headings = "MARKS AND NUMBERS", "PACKAGES", "DESCRIPTION OF COMMODITIES", "GROSS WEIGHT", "MEASUREMENT"
    pen.row(264, places, headings, size=6)
    pen.row(271, (70, 160, 280, -490, -555), ("(18)", "(19)", "(20)", "(Kilos) (21)", "(22)"), size=6)
    cells = (
        pen.code("container", "@@@U#######"),
        pen.count("packages", 900),
        "MACHINE PARTS",
        pen.count("weight", 24000),
    )
    pen.row(295, places, (*cells, "33.2 CBM"), font="Courier")
    pen.text(330, 640, "DATED AT ______________________ ON ______________", size=8)
    pen.text(490, 638, pen.date("issue_date", "%d %b %Y"), font="Courier", size=8)


def insurance_certificate(pen):
    pen.text(280, 44, "CERTIFICATE OF LIABILITY INSURANCE", size=14, bold=True, align=0.5)
    pen.text(540, 34, "DATE (MM/DD/YYYY)", size=6, bold=True, align=0.5)
    pen.text(540, 46, pen.date("issue_date"), align=0.5)
    notice = "THIS CERTIFICATE IS ISSUED AS A MATTER OF INFORMATION ONLY AND CONFERS NO RIGHTS UPON THE HOLDER. "
    pen.lines(30, 62, [3 * notice], 520, size=7, bold=True)
    for y, label, name in ((110, "PRODUCER", pen.sender), (175, "INSURED", pen.company("insured"))):
        pen.text(24, y, label, size=6, bold=True)
        pen.lines(60, y + 13, [name, *pen.address()], 220)
    pen.lines(310, 108, ["CONTACT", "NAME:"], size=5, bold=True)
    pen.text(345, 113, pen.person("contact"))
    pen.row(150, (400, 550), ("INSURER(S) AFFORDING COVERAGE", "NAIC #"), size=6, bold=True)
    for y, letter, name in ((163, "A", "insurer"), (175, "B", ""), (187, "C", "")):
        pen.text(310, y, f"INSURER {letter} :", size=6, bold=True)
        pen.row(y, (352, 550), (pen.company(name), pen.code("", "#####")) if letter < "C" else (), size=6.5)
    pen.row(250, (24, 170, 420), ("COVERAGES", "CERTIFICATE NUMBER:", "REVISION NUMBER:"), bold=True, size=8)
    pen.text(270, 250, pen.code("certificate_number", "CL#########"))
    pen.row(272, (338, 392), ("POLICY EFF", "POLICY EXP"), size=6, bold=True)
    headings = "TYPE OF INSURANCE", "POLICY NUMBER", "(MM/DD/YYYY)", "(MM/DD/YYYY)", "LIMITS"
    pen.row(279, (70, 240, 335, 389, 500), headings, size=6, bold=True)
    for y, cover, name, limits in (
        (292, "COMMERCIAL GENERAL LIABILITY", "general", ("EACH OCCURRENCE", "MED EXP", "GENERAL AGGREGATE")),
        (340, "AUTOMOBILE LIABILITY", "auto", ("COMBINED SINGLE LIMIT", "BODILY INJURY", "PROPERTY DAMAGE")),
        (388, "UMBRELLA LIAB", "", ("EACH OCCURRENCE", "AGGREGATE")),
    ):
        pen.text(50, y, cover, size=6, bold=True)
        later = pen.chance.randrange(90)
        dates = pen.date("", later=later), pen.date(name and f"{name}_expiry", later=later + 365)
        pen.row(y + 16, (225, 334, 388), (pen.code(name and f"{name}_policy", "@@@-#######"), *dates), size=8)
        for number, limit in enumerate(limits):
            pen.row(y + 12 * number, (440, 522), (limit, "$"), size=6)
            amount = pen.money("" if number else name and f"{name}_limit", 500000 * pen.pick((1, 2, 4, 6)), "{:,}")
            pen.text(588, y + 12 * number, amount, size=8, align=1)
    pen.row(620, (24, 310), ("CERTIFICATE HOLDER", "CANCELLATION"), bold=True, size=8)
    pen.lines(60, 650, [pen.company("certificate_holder"), *pen.address()], 220)
    pen.lines(320, 640, ["SHOULD ANY OF THE ABOVE POLICIES BE CANCELLED, NOTICE WILL BE DELIVERED. " * 2], 250, size=7)


def payslip(pen):
    pen.text(40, 56, pen.sender, size=13, bold=True)
    pen.text(572, 56, "Earnings Statement", size=13, bold=True, align=1)
    places, period = (40, 120, 330, 410), (pen.date("period_start"), " - ", pen.date("period_end", later=13))
    pen.row(90, places, ("Employee Name:", pen.person("employee"), "Pay Period:"))
    pen.text(410, 90, *period)
    pen.row(
        104, places, ("Employee ID:", pen.code("employee_id", "E####"), "Pay Date:", pen.date("pay_date", later=18))
    )
    department = pen.fill("department", pen.pick(("Stores", "Field Service", "Quality Control")))
    pen.row(118, places, ("Department:", department, "Pay Frequency:", "Biweekly"))
    places, weeks = (40, -300, -400, -500), pen.chance.randrange(2, 20)
    y = pen.row(160, places, ("Earnings", "Hours", "This Period", "Year to Date"), bold=True)
    pay = {each: pen.amount(3000) for each in ("Regular", "Overtime", "Holiday")[: pen.chance.randrange(1, 4)]}
    for label, amount in pay.items():
        y = pen.row(y, places, (label, "40.00", pen.money("", amount), pen.money("", amount * weeks)))
    gross, tax, health = sum(pay.values()), pen.amount(200), pen.amount(60)
    for label, name, amount in (
        (Bold("Gross Pay"), "gross_pay", gross),
        (Bold("Deductions"), "", None),
        ("Federal Income Tax", "income_tax", tax),
        ("Medical", "", health),
        (Bold("Net Pay"), "net_pay", gross - tax - health),
    ):
        year = "gross_year_to_date" * (name == "gross_pay")
        cells = (
            (pen.money(name, amount), pen.money(year, amount * weeks)) if amount else ("This Period", "Year to Date")
        )
        y = pen.row(y, places, (label, "", *cells))


def capital_call(pen):
    """Half of it is a letter."""
    pen.font, pen.size = "Times-Roman", 11
    pen.text(306, 60, pen.sender, size=16, bold=True, align=0.5)
    pen.text(306, 76, ", ".join(pen.address()), size=9, align=0.5)
    pen.text(72, 115, pen.date("notice_date", "%B %-d, %Y"))
    y = pen.lines(72, 145, [pen.company("investor"), *pen.address()], 300)
    pen.text(72, y + 14, "Re: Capital Call Notice No. ", pen.count("call_number", 30), bold=True)
    opening = (
        "In accordance with Section 3.2 of the Limited Partnership Agreement, the General Partner is calling capital "
        "to fund a new investment and to pay the expenses of the Partnership. Your share is set out below. "
    )
    y = pen.lines(72, y + 42, ["Dear Limited Partner:", opening * (2 + pen.variant.long)], 468)
    pen.text(72, y + 8, "Please wire the funds no later than ", pen.date("due_date", "%B %-d, %Y", 10), " as follows.")
    called, commitment, y = round(pen.amount(90000)), 250000 * pen.chance.randrange(4, 40), y + 36
    for label, name, amount in (
        ("Total commitment", "commitment", commitment),
        ("Amount due for this call", "amount_due", called),
        ("Unfunded commitment after this call", "unfunded_commitment", commitment - 3 * called),
    ):
        y = pen.row(y, (110, 400, -480), (label, "$", pen.money(name, amount, "{:,}")))
    y = pen.row(y + 14, (110, 220), ("Bank:", pen.fill("bank", f"{pen.pick('Harbor Union Prairie')} Trust Bank")))
    y = pen.row(y, (110, 220), ("ABA No.:", pen.code("", "0########")))
    y = pen.row(y, (110, 220), ("Account No.:", pen.code("account_number", "####-####-##")))
    closing = "If you have any questions about this notice, please write to our investor relations team at any time. "
    pen.lines(72, y + 14, [2 * closing, "Sincerely,", "The General Partner"], 468)


def registration(pen):
    """Long numbered questions, whose typed answers stand under them or on underscores."""
    pen.font, pen.size, typed = "Times-Roman", 10, {"font": "Courier"}
    pen.lines(
        306, 50, ["DEPARTMENT OF STATE", "Application for Registration of a Foreign Entity"], align=0.5, bold=True
    )
    advice = "Read the instructions before you complete this form. Type or print in black ink, and answer every item. "
    y = pen.lines(54, 90, [2 * advice], 500) + 10
    for question, answer in (
        (
            "1. The name of the entity, exactly as it appears in the records of its home state, is:",
            pen.company("entity"),
        ),
        (
            "2. If that name is not available in this state, give the alternate name under which the entity will "
            "transact business here (see section 14 of the instructions):",
            pen.company("alternate_name"),
        ),
        ("3. Who is the registered agent on whom process may be served in this state?", pen.person("registered_agent")),
    ):
        y = pen.lines(54, y, [question], 500) + 6
        pen.text(72, y + 1, "_" * 92)
        pen.text(76, y, answer, **typed)
        y += 26
    state = pen.fill("home_state", pen.pick(("Delaware", "New Jersey", "Ohio")))
    for question, x, answer in (
        ("4. The state or country under whose law it was formed is ", 296, state),
        ("5. The date on which it was formed in that jurisdiction: ", 292, pen.date("formation_date")),
        ("6. Federal employer identification number (if any): ", 272, pen.code("employer_number", "##-#######")),
        ("7. How many shares is the entity authorized to issue? ", 284, pen.count("authorized_shares", 90000)),
    ):
        pen.text(54, y, question + "_" * 30)
        pen.text(x, y - 1, answer, **typed)
        y += 26
    pen.lines(54, y, ["8. The undersigned affirms under penalty of perjury that the facts stated above are true."])
    pen.row(700, (54, -558), ("Form 304 (Rev. 05/21)", "Filing fee: $750"), size=8)
    _signature_page(pen, advice)


def signed_agreement(pen):
    """Its first page is prose."""
    pen.font, pen.size = "Times-Roman", 11
    pen.text(306, 70, "SUBSCRIPTION AGREEMENT", size=14, bold=True, align=0.5)
    pen.text(306, 88, pen.sender, align=0.5)
    clause = "The subscriber agrees to buy the interests on the terms of this agreement, and has read the memorandum. "
    pen.lines(72, 120, [f"{number}. {3 * clause}" for number in range(1, 9)], 468)
    _signature_page(pen, clause)


def _signature_page(pen, clause):
    """Captions stand under the lines, and the block moves with the text over it."""
    for _ in range(1 + pen.variant.items // 40):
        y = pen.lines(72, pen.next_page(), [2 * clause] * min(pen.variant.items, 9), 468)
    pen.text(72, y + 20, "IN WITNESS WHEREOF, the subscriber has signed.")
    title = pen.fill("title", pen.pick(("Director", "Chief Financial Officer", "Trustee")))
    for x, down, caption, value in (
        (72, 70, "Name of Subscriber", pen.company("subscriber")),
        (72, 115, "(Print name of signatory)", pen.person("signatory")),
        (340, 115, "(Title)", title),
        (72, 160, "Subscription Amount", pen.money("subscription_amount", 5000 * pen.chance.randrange(9, 99), "${:,}")),
        (340, 160, "Date", pen.date("date_signed", "%B %-d, %Y", 40)),
    ):
        pen.text(x + 4, y + down - 3, value, font="Helvetica", size=10)
        pen.text(x, y + down, "_" * 38)
        pen.text(x, y + down + 13, caption, size=9)


def tax_return(pen):
    """Amounts stand far right, after dot leaders and the line's number."""
    pen.text(36, 50, "Form ", Bold("720-B"), size=14)
    pen.text(306, 50, "Business Income Tax Return", size=14, bold=True, align=0.5)
    pen.row(74, (36, 440), ("Name of business", "Employer identification number"), size=7)
    pen.row(87, (40, 450), (pen.company("business"), pen.code("employer_number", "##-#######")), font="Courier")
    pen.row(100, (36, 440), ("Number, street, and room or suite no.", "Date incorporated"), size=7)
    pen.row(113, (40, 450), (pen.address()[0], pen.date("date_incorporated")), font="Courier")
    for number, (line, label, name) in enumerate(
        (
            ("1a", "Gross receipts or sales", "gross_receipts"),
            ("1b", "Returns and allowances", "returns"),
            ("2", "Cost of goods sold (attach Form 1125-A)", "cost_of_goods_sold"),
            ("3", "Gross profit. Subtract line 2 from line 1a", "gross_profit"),
            ("4", "Interest", "interest"),
            ("5", "Other income (see instructions; attach statement)", ""),
            ("6", "Total income. Add lines 3 through 5", "total_income"),
            (
                "7",
                "Amount owed. If line 6 is smaller than the total of lines 4 and 5, enter amount owed",
                "amount_owed",
            ),
        )
    ):
        y = 145 + 13 * number
        pen.row(y, (-52, 62, 476), (Bold(line), label, Bold(line)), size=8)
        for x in range(456, 66 + int(pen.canvas.stringWidth(label, "Helvetica", 8)), -12):
            pen.text(x, y, ".", size=8)
        pen.text(572, y, pen.money(name, round(pen.amount(900000)), "{:,}."), font="Courier", align=1)
    pen.text(36, 280, "For Paperwork Reduction Act Notice, see separate instructions.", size=7, bold=True)


def trade_confirmation(pen):
    pen.lines(40, 50, [Bold(pen.sender), *pen.address()], size=10)
    pen.text(572, 50, "Trade Confirmation", size=15, align=1)
    pen.text(572, 68, "Account Number ", pen.code("account_number", "@##-######"), align=1)
    pen.lines(70, 130, [pen.company("client"), *pen.address()], 240)
    places = 40, 110, 180, 260, -400, -480, -572
    pen.row(215, places, ("Trade", "Settlement"), bold=True, size=8)
    pen.row(224, places, ("Date", "Date", "Action", "CUSIP", "Quantity", "Price", "Principal"), bold=True, size=8)
    dates = pen.date("trade_date", "%m/%d/%y"), pen.date("settlement_date", "%m/%d/%y", 2)
    action, principal, fee = pen.fill("action", pen.pick(("You Bought", "You Sold"))), pen.amount(90000), pen.amount(40)
    cells = action, pen.code("cusip", "#####@10#"), pen.count("quantity", 4000), pen.money("price", pen.amount(90))
    pen.row(242, places, (*dates, *cells, pen.money("", principal, "${:,.2f}")))
    pen.text(40, 268, "Description:", bold=True)
    y = pen.lines(104, 268, [pen.company("security")], 220)
    pen.text(104, y + 6, "We acted as your agent. Unsolicited order.", size=7)
    pen.row(268, (410, -572), ("Commission", pen.money("commission", fee, "${:,.2f}")))
    pen.row(281, (410, -572), ("Regulatory Fee", "$0.00"))
    pen.row(294, (410, -572), ("Net Amount", pen.money("net_amount", principal + fee, "${:,.2f}")), bold=True)


INVOICES = (boxed_invoice, plain_invoice, stacked_invoice)
LAYOUTS = (
    *INVOICES,
    typewritten_invoice,
    german_invoice,
    purchase_order,
    bill_of_lading,
    insurance_certificate,
    payslip,
    capital_call,
    registration,
    signed_agreement,
    tax_return,
    trade_confirmation,
)
