"""What several test files, or the tools, share."""
