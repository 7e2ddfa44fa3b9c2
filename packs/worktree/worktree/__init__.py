"""Worktrees for any version-control system."""
