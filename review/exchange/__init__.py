"""Sentences out to other annotation tools, and labels back from them."""
