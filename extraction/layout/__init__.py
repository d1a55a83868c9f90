"""Where words stand on a page: lines, panels, and what is beside, under and over a phrase."""
