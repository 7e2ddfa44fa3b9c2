"""`python -m hookpack`."""

from hookpack.cli.main import main

main()
