"""What is installed where: scopes, the lock, options and verification."""
