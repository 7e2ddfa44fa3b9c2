"""Give back what a compaction loses."""
