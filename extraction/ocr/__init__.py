"""Reading scans. `select` runs in the caller's process; everything else runs in the reader process."""
