"""Spelling rules, tokens, sentences, dates and entity keys."""
