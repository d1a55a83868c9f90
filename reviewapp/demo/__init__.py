"""Made-up filings, and a made-up team that has worked through them."""
