"""One module a dashboard. Each has `build`, which turns `SelectedRows` into a `Report`."""
