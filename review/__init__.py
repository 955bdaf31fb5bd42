"""The annotators' loop: sentences to label, exchange formats and retraining."""
