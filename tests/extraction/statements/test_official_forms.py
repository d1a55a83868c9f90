"""Made-up filings on the forms of registries and exchanges."""

from decimal import Decimal
from itertools import zip_longest
from textwrap import wrap

from extraction.run import extract
from tests.filings import REPORT_FIELDS, grid, opened, write_pages


def read(tmp_path, pages):
    with opened(write_pages(tmp_path / "form.pdf", pages)) as document:
        return extract(document, doc_type="annual_report", fields=REPORT_FIELDS).values


def assert_read(values, currency, scale, **wanted):
    found = {name: (values[name].amount, values[name].doubts) for name in wanted}
    assert found == {name: (Decimal(amount) * scale, ()) for name, amount in wanted.items()}
    assert [(values[name].text, values[name].doubts) for name in ("period_end", "currency")] == [
        ("2024-12-31", ()),
        (currency, ()),
    ]


def rows(text, separator=".", times=(1, 2)):
    """A line is its texts and then its amount, divided by "|". Each column prints a multiple of the amount."""
    lines = [line.strip().split("|") for line in text.strip().split("\n")]
    return [
        (*texts, *(f"{int(amount) * each:,}".replace(",", separator) if amount else "" for each in times))
        for *texts, amount in lines
    ]


def test_the_brazilian_regulator_s_form_has_codes_and_totals_first_and_the_parent_before_the_group(tmp_path):
    assets = """1|Ativo Total|64800
        1.01|Ativo Circulante|14470
        1.01.01|Caixa e Equivalentes de Caixa|9350
        1.01.01.01|Caixa e Bancos|350
        1.01.01.02|Aplicações de Liquidez Imediata|9000
        1.01.04|Estoques|5120
        1.02|Ativo Não Circulante|50330
        1.02.03|Imobilizado|50330"""
    claims = """2|Passivo Total|64800
        2.01|Passivo Circulante|13700
        2.01.02|Fornecedores|13700
        2.02|Passivo Não Circulante|27600
        2.02.01|Empréstimos e Financiamentos|27600
        2.03|Patrimônio Líquido Consolidado|23500
        2.03.01|Capital Social Realizado|3300
        2.03.04|Reservas de Lucros|20200
        2.03.09|Participação dos Acionistas Não Controladores|0"""
    income = """3.01|Receita de Venda de Bens e/ou Serviços|86400
        3.02|Custo dos Bens e/ou Serviços Vendidos|-73500
        3.05|Resultado Antes do Resultado Financeiro e dos Tributos|12900
        3.06|Resultado Financeiro|-1590
        3.07|Resultado Antes dos Tributos sobre o Lucro|11310
        3.08|Imposto de Renda e Contribuição Social sobre o Lucro|-2710
        3.11|Lucro/Prejuízo Consolidado do Período|8600
        3.11.01|Atribuído a Sócios da Empresa Controladora|8500
        3.11.02|Atribuído a Sócios Não Controladores|100"""
    flows = """6.01|Caixa Líquido Atividades Operacionais|13750
        6.01.01|Caixa Gerado nas Operações|14000
        6.01.02|Variações nos Ativos e Passivos|-250
        6.02|Caixa Líquido Atividades de Investimento|-4300
        6.02.01|Imobilizado|-4260
        6.02.02|Intangível|-40
        6.03|Caixa Líquido Atividades de Financiamento|-2150
        6.03.01|Dividendos pagos|-2150"""
    titles = {
        "Balanço Patrimonial Ativo": assets,
        "Balanço Patrimonial Passivo": claims,
        "Demonstração do Resultado": income,
        "Demonstração do Fluxo de Caixa (Método Indireto)": flows,
    }

    def page(whose, title, times):
        days = [f"{'' if 'Bal' in title else f'01/01/{year} à '}31/12/{year}" for year in (2024, 2023)]
        top = ["DFP - Demonstrações Financeiras Padronizadas - 31/12/2024 - SERRA AZUL SA", f"DFs {whose} / {title}"]
        heads = [("Código da", "Descrição da Conta", "Último Exercício", "Penúltimo Exercício"), ("Conta", "", *days)]
        return grid([*top, "(Reais Mil)", *heads, *rows(titles[title], times=times)], (30, 95, -450, -570))

    sets = (("Individuais", (3, 4)), ("Consolidadas", (1, 2)))
    values = read(tmp_path, [page(whose, title, times) for whose, times in sets for title in titles])
    assert_read(values, "BRL", 1000, revenue=86400, net_income=8500, total_assets=64800, total_equity=23500, cash=9350)
    assert_read(values, "BRL", 1000, operating_cash_flow=13750, capital_expenditure=4260)


def test_the_indonesian_exchange_s_form_is_bilingual_and_gives_its_scale_in_its_general_information(tmp_path):
    general = [
        ("Informasi umum", "", "General information"),
        ("Nama entitas", "Sinar Laut Tbk", "Entity name"),
        ("Tanggal akhir periode berjalan", "December 31, 2024", "Current period end date"),
        ("Mata uang pelaporan", "Rupiah / IDR", "Description of presentation currency"),
        ("Pembulatan yang digunakan dalam", "Jutaan / In Million", "Level of rounding used in financial"),
        ("penyajian jumlah dalam laporan keuangan", "", "statements"),
    ]
    assets = """Aset|Assets|
        Aset lancar|Current assets|
        Kas dan setara kas|Cash and cash equivalents|9350
        Wesel tagih|Notes receivable|
        Persediaan lancar|Current inventories|5120
        Jumlah aset lancar|Total current assets|14470"""
    more = """Aset tidak lancar|Non-current assets|
        Properti investasi|Investment properties|
        Aset tetap|Property, plant and equipment|50330
        Jumlah aset tidak lancar|Total non-current assets|50330
        Jumlah aset|Total assets|64800
        Liabilitas dan ekuitas|Liabilities and equity|
        Utang usaha|Trade payables|41300
        Jumlah liabilitas|Total liabilities|41300"""
    equity = """Saham biasa|Common stocks|23000
        Jumlah ekuitas yang|Total equity attributable to|23000
        diatribusikan kepada pemilik|equity owners of parent entity|
        entitas induk||
        Kepentingan non-pengendali|Non-controlling interests|500
        Jumlah ekuitas|Total equity|23500
        Jumlah liabilitas dan ekuitas|Total liabilities and equity|64800"""
    income = """Penjualan dan pendapatan usaha|Sales and revenue|86400
        Beban pokok penjualan dan|Cost of sales and revenue|-75090
        pendapatan||
        Jumlah laba (rugi) sebelum pajak|Total profit (loss) before tax|11310
        Pendapatan (beban) pajak|Tax benefit (expenses)|-2710
        Jumlah laba (rugi)|Total profit (loss)|8600
        Laba (rugi) yang dapat|Profit (loss) attributable to|8500
        diatribusikan ke entitas induk|parent entity|
        Laba (rugi) yang dapat|Profit (loss) attributable to|100
        diatribusikan ke kepentingan|non-controlling interests|
        non-pengendali||"""

    def page(text, *title):
        top = [(title[0], title[1]), ("", "", "31 December 2024", "31 December 2023")] if title else []
        return grid([*top, *rows(text, ",")], (30, -580, -290, -380), step=11)

    balance = page(assets, "Laporan posisi keuangan", "Statement of financial position")
    statement = page(income, "Laporan laba rugi", "Statement of profit or loss")
    values = read(tmp_path, [grid(general, (30, 250, -580)), balance, page(more), page(equity), statement])
    assert_read(values, "IDR", 10**6, revenue=86400, net_income=8500, cash=9350)
    assert_read(values, "IDR", 10**6, total_assets=64800, total_liabilities=41300, total_equity=23000)


def test_the_belgian_national_bank_s_form_has_codes_and_is_dated_only_on_its_cover(tmp_path):
    cover = [
        "COMPTES ANNUELS EN EUROS",
        "DÉNOMINATION: Ateliers de la Meuse SA",
        "Approuvés par l'assemblée générale du 12/05/2025",
        "et relatifs à l'exercice couvrant la période du 01/01/2024 au 31/12/2024",
        "Exercice précédent du 01/01/2023 au 31/12/2023",
    ]
    assets = """ACTIF|||
        ACTIFS IMMOBILISÉS||21/28|5033000
        Immobilisations incorporelles|6.2|21|
        Immobilisations corporelles|6.3|22/27|5033000
        Terrains et constructions||22|5033000
        ACTIFS CIRCULANTS||29/58|1447000
        Stocks et commandes en cours d'exécution||3|512000
        Valeurs disponibles||54/58|935000
        TOTAL DE L'ACTIF||20/58|6480000"""
    claims = """PASSIF|||
        CAPITAUX PROPRES||10/15|2350000
        Capital|6.7.1|10|330000
        Réserves||13|2020000
        PROVISIONS ET IMPÔTS DIFFÉRÉS||16|130000
        DETTES||17/49|4000000
        Dettes à plus d'un an|6.9|17|4000000
        TOTAL DU PASSIF||10/49|6480000"""
    income = """Ventes et prestations||70/76A|8700000
        Chiffre d'affaires|6.10|70|8640000
        Autres produits d'exploitation|6.10|74|60000
        Coût des ventes et des prestations||60/66A|7410000
        Approvisionnements et marchandises||60|7410000
        Bénéfice (Perte) d'exploitation (+)/(-)||9901|1290000
        Charges financières|6.11|65/66B|159000
        Bénéfice (Perte) de l'exercice avant impôts (+)/(-)||9903|1131000
        Impôts sur le résultat (+)/(-)|6.13|67/77|271000
        Bénéfice (Perte) de l'exercice (+)/(-)||9904|860000
        Bénéfice (Perte) de l'exercice à affecter (+)/(-)||9905|860000"""

    def page(title, text):
        top = [
            ("N° 0400.123.456", "", "", "", "C-cap 3.1"),
            title,
            ("", "Ann.", "Codes", "Exercice", "Exercice précédent"),
        ]
        return grid([*top, *rows(text)], (30, 300, 340, -460, -570))

    pages = [cover, page("BILAN APRÈS RÉPARTITION", assets), page("", claims), page("COMPTE DE RÉSULTATS", income)]
    values = read(tmp_path, pages)
    assert_read(values, "EUR", 100, revenue=86400, operating_income=12900, net_income=8600)
    assert_read(values, "EUR", 100, total_assets=64800, total_equity=23500, cash=9350)


def test_the_italian_registry_s_print_out_repeats_its_title_under_the_dates(tmp_path):
    assets = """Attivo|
        B) Immobilizzazioni|
        1) terreni e fabbricati|5033000
        Totale immobilizzazioni (B)|5033000
        C) Attivo circolante|
        Totale rimanenze|512000
        Totale disponibilità liquide|935000"""
    claims = """Totale attivo circolante (C)|1447000
        Totale attivo|6480000
        Passivo|
        A) Patrimonio netto|
        I - Capitale|2350000
        Totale patrimonio netto|2350000
        Totale debiti|4130000
        Totale passivo|6480000"""
    income = """A) Valore della produzione|
        1) ricavi delle vendite e delle prestazioni|8640000
        Totale altri ricavi e proventi|60000
        Totale valore della produzione|8700000
        Totale costi della produzione|7410000
        Differenza tra valore e costi della produzione (A - B)|1290000
        Totale delle imposte sul reddito dell'esercizio|430000
        21) Utile (perdita) dell'esercizio|860000"""
    flows = """A) Flussi finanziari derivanti dall'attività operativa|
        Flusso finanziario dell'attività operativa (A)|1375000
        B) Flussi finanziari derivanti dall'attività d'investimento|
        Immobilizzazioni materiali|
        (Investimenti)|-426000
        Disinvestimenti|6000
        Immobilizzazioni immateriali|
        (Investimenti)|-10000
        Flusso finanziario dell'attività di investimento (B)|-430000
        Flusso finanziario dell'attività di finanziamento (C)|-215000"""

    def page(title, text):
        top = [title, ("", "31-12-2024", "31-12-2023"), title] if title else []
        return grid(["OFFICINE DEL LAGO SRL", *top, *rows(text)], (30, -470, -570))

    pages = [page("Stato patrimoniale", assets), page("", claims), page("Conto economico", income)]
    pages += [page("Rendiconto finanziario", flows), ["Nota integrativa", "Il bilancio è redatto in unità di euro."]]
    values = read(tmp_path, pages)
    assert_read(values, "EUR", 100, revenue=86400, operating_income=12900, net_income=8600, cash=9350)
    assert_read(values, "EUR", 100, total_assets=64800, total_equity=23500, capital_expenditure=4260)


def test_the_west_african_form_has_columns_of_references_signs_and_notes(tmp_path):
    income = """TA|Ventes de marchandises|+|21|86000
        RA|Achats de marchandises|-|22|-73500
        TB|Ventes de produits fabriqués|+|21|
        TD|Produits accessoires|+|21|400
        XB|CHIFFRE D'AFFAIRES (A + B + C + D)|||86400
        XE|RESULTAT D'EXPLOITATION (XD+TJ+RL)|||12900
        RM|Frais financiers et charges assimilées|-|29|-1590
        RS|Impôts sur le résultat|-|37|-2710
        XI|RESULTAT NET (XG+XH+RQ+RS)|||8600"""
    top = ["Adresse : Abidjan", "Exercice clos le : 31/12/2024", "COMPTE DE RESULTAT", "(en milliers de francs CFA)"]
    heads = [("", "", "", "", "EXERCICE AU", "EXERCICE AU"), ("REF", "LIBELLES", "(2)", "NOTE", "31/12/N", "31/12/N-1")]
    values = read(tmp_path, [grid([*top, *heads, *rows(income, " ")], (30, 55, 320, 350, -470, -570))])
    assert_read(values, "XOF", 1000, revenue=86400, operating_income=12900, net_income=8600)


def test_a_bilingual_form_with_narrow_labels_and_mostly_blank_rows_is_read_whole(tmp_path):
    def blank(words="Pos lain yang tidak diisi oleh entitas ini|Another item that this entity leaves blank"):
        return "\n".join([f"{words}|"] * 3)

    def page(text, *title):
        lines = [title, ("", "", "31 December 2024", "31 December 2023")] if title else []
        for left, right, *figures in [*lines[:1], *rows(text, ",")]:
            wrapped = zip_longest(wrap(left, 22), wrap(right, 20), fillvalue="")
            lines += [(*texts, *(() if index else figures)) for index, texts in enumerate(wrapped)]
        return grid(lines, (90, -480, -290, -385), step=10)

    general = [
        ("Nama entitas", "PT Sinar Laut Tbk", "Entity name"),
        ("Mata uang pelaporan", "Rupiah / IDR", "Description of presentation currency"),
        ("Pembulatan yang digunakan", "Jutaan / In Million", "Level of rounding used"),
    ]
    assets = f"""Kas dan setara kas|Cash and cash equivalents|9350
        {blank()}
        Persediaan lancar|Current inventories|5120
        Jumlah aset lancar|Total current assets|14470
        {blank()}"""
    more = f"""{blank("Aset lain yang tidak dimiliki entitas|Other assets that are not held")}
        Aset tetap|Property, plant and equipment|50330
        {blank()}
        Jumlah aset|Total assets|64800"""
    claims = f"""{blank("Utang lain yang tidak ada pada entitas|Other payables that are not owed")}
        Utang usaha|Trade payables|41300
        Jumlah liabilitas|Total liabilities|41300
        {blank()}
        Jumlah ekuitas yang diatribusikan kepada pemilik entitas induk|Total equity attributable to owners|23000
        Kepentingan non-pengendali|Non-controlling interests|500
        Jumlah ekuitas|Total equity|23500
        Jumlah liabilitas dan ekuitas|Total liabilities and equity|64800"""
    cash = f"""Penerimaan dari pelanggan|Receipts from customers|80000
        Pembayaran kepada pemasok|Payments to suppliers|-66250
        Jumlah arus kas bersih yang diperoleh dari (digunakan untuk) aktivitas operasi|Total net cash flows|13750
        Arus kas dari aktivitas investasi|Cash flows from investing activities|
        {blank()}
        {blank()}
        Pembayaran untuk perolehan aset tetap|Payments for property and equipment|-4260
        Penerimaan bunga dari aktivitas investasi|Interest received from investing activities|1100
        Penerimaan dividen|Dividends received|1200
        Arus kas dari aktivitas pendanaan|Cash flows from financing activities|
        Pembayaran pinjaman bank|Payments of bank loans|-2150"""
    pages = [
        grid(general, (30, 250, -580)),
        page(assets, "Laporan posisi keuangan", "Statement of financial position"),
        page(more),
        page(claims),
        page(cash, "Laporan arus kas", "Statement of cash flows"),
    ]

    values = read(tmp_path, pages)

    assert_read(values, "IDR", 10**6, cash=9350, total_assets=64800, total_liabilities=41300, total_equity=23000)
    assert_read(values, "IDR", 10**6, operating_cash_flow=13750, capital_expenditure=4260)


def test_the_owners_share_is_found_after_a_page_of_other_comprehensive_income(tmp_path):
    income = """Penjualan dan pendapatan usaha|86400
        Beban pokok penjualan|-75090
        Laba sebelum pajak|11310
        Beban pajak|-2710
        Laba tahun berjalan|8600"""
    other = """Pengukuran kembali imbalan pasti|1100
        Revaluasi aset tetap|1200
        Selisih kurs penjabaran|1300
        Lindung nilai arus kas|1400
        Jumlah laba komprehensif|13600"""
    owners = """Laba yang dapat diatribusikan ke entitas induk|7500
        Laba yang dapat diatribusikan ke kepentingan non-pengendali|1100"""
    top = [
        "Laporan laba rugi dan penghasilan komprehensif lain",
        "(Dalam jutaan Rupiah)",
        ("", "31 Desember 2024", "31 Desember 2023"),
    ]
    pages = [
        grid(lines, (50, -400, -500)) for lines in ([*top, *rows(income, ",")], rows(other, ","), rows(owners, ","))
    ]

    assert_read(read(tmp_path, pages), "IDR", 10**6, revenue=86400, net_income=7500)
