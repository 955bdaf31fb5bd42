"""Measures taggers against labelled corpora."""
