"""What is not certified: causes, influence, coverage, new weights and estimators."""
