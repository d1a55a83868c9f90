"""Numbers, scales, dates and labels as text: how each is read, and when two are the same."""
