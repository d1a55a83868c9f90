"""Working memory: choosing what one run is told, and writing it down. `memory.recall` is the way in."""
