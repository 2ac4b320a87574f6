"""The ``axiomcert`` command: parse, call, print."""
