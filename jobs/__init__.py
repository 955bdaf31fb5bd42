"""Work that spans parts: running on a schedule, status, checking a store and the demo."""
