"""General accounting language, one TOML file a language, and the code that matches printed text against it."""
