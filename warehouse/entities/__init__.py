"""One entity, one count: which keys belong together, and finding the entity for a typed name."""
