"""``python -m verify`` is the ``axiomcert`` command."""

from verify.cli.main import main

main()
