"""The web pages for analysts and annotators."""
