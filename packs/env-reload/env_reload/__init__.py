"""Keeps Bash's environment right for the directory: direnv, mise or a virtualenv."""
