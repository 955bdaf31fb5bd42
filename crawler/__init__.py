"""Everything that yields articles: spiders and file import."""
