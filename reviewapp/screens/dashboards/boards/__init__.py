"""One module a dashboard. Each has `build`, which turns a `Scope` into a `Report`."""
