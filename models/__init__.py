"""Corpora, features, training, decoding, scoring and the shipped weights."""
