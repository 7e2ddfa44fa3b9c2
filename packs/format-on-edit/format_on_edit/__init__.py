"""Runs the project's own formatter on each file that the model edits."""
