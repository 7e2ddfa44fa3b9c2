"""Shell scripts, package scripts and make recipes that a command runs."""
