"""Limits model switches, asks before a costly one, and gives each model its guidance."""
