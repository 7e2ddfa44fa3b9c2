"""Tells Claude how a directory added with /add-dir is set up."""
