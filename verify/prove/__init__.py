"""An input and a question in, a witness out. Nothing here is trusted."""
