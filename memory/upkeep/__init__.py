"""Looking after memory as a whole: its settings, indexes, merging issuers, export and import."""
