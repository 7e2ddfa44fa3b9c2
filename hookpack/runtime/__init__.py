"""What runs inside a hook. Standard library only, Python 3.9+, and slow imports on demand."""
