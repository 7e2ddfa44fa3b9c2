"""What particular programs do. Each model returns the output, or None for what was printed."""
