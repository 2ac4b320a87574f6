"""``python -m verify`` is the ``axiomcert`` command."""

from verify.cli.start import start

start()
