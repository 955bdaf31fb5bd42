"""`key_id`: one integer for a language, a label and an entity key. It is the same in every store."""

# The low four bits of an id are its label's place here, so that questions can filter by label with no join.
LABELS = ("PER", "LOC", "ORG", "MISC", "DATE", "TIME", "MONEY", "PERCENT")
NO_LABEL = 15

# The rest is a polynomial hash of the UTF-8 bytes, then SplitMix64's finaliser. NumPy can do both for a whole column.
BASE = 0x9E3779B97F4A7C15
MIXERS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB))
_MASK = (1 << 64) - 1


def key_id(language: str, label: str, entity_key: str) -> int:
    """The plain definition of `derive.key_ids`."""
    value = 0
    for byte in reversed(f"{language} {label} {entity_key}".encode()):
        value = (value + byte + 1) * BASE & _MASK
    for shift, factor in MIXERS:
        value = (value ^ value >> shift) * factor & _MASK
    return value >> 5 << 4 | (LABELS.index(label) if label in LABELS else NO_LABEL)
