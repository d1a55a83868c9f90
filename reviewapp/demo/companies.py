"""The made-up issuers. Each quirk is one that no general vocabulary could be expected to know."""

from reviewapp.demo.reports import Company

QUILLFEATHER = Company(
    "Quillfeather Paper Mills Inc.",
    "makes notebooks, envelopes and drawing paper",
    "#1f4e79",
    21_300,
    scale_footer="On this page the last three digits of each amount are left off. Per share data is complete.",
)
MARROWGATE = Company(
    "Marrowgate Ferries Inc.",
    "carries people and freight between five islands",
    "#0f6466",
    48_700,
    {"capital": "Hulls laid down and refitted", "operating_income": "Surplus from sailings"},
)
TINDLEWICK = Company(
    "Tindlewick Ceramics Corp.",
    "fires tiles, basins and tableware",
    "#8c3b1f",
    33_900,
    {"operating_income": "Margin earned at the kilns", "research": "Glaze trials and product design"},
)
OBBLEBY = Company(
    "Obbleby Orchards Inc.",
    "grows apples and presses cider",
    "#3f6b1f",
    12_400,
    scale_footer="Add three noughts to each amount above, though not to earnings per share.",
)
FENWHISTLE = Company(
    "Fenwhistle Looms Inc.", "weaves canvas and sailcloth", "#6b2d5c", 27_600, {"capital": "Mill and loom renewals"}
)
GREYSPINDLE = Company(
    "Greyspindle Optics Corp.", "grinds lenses for telescopes", "#37474f", 64_100, {"capital": "Workshop outlay"}
)
PELLUMBRA = Company(
    "Pellumbra Lighting Inc.", "makes lamps for streets and stages", "#8a6100", 39_200, {"capital": "New tooling"}
)
WRENHAVEN = Company("Wrenhaven Instruments Inc.", "builds scales, gauges and meters", "#27408b", 85_500)
