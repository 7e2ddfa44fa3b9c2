"""What following could not pin down. Consent covers every file that it might have been."""
