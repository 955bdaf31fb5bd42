"""The endings that each language attaches to a name. Whether a key really carries one is decided in `bare`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

SHORTEST_STEM = 3
ANY = ""  # stands for every letter that a slot doesn't list
Slot = Mapping[str, Sequence[str]]  # the forms of one kind of clitic, by the letters that they follow


@dataclass(frozen=True, eq=False)
class Grammar:
    slots: Sequence[Slot]  # in the order in which they stack; each is optional
    doubled: str = ""  # a letter that writers double or not, as they please
    # Last letters after which an ending makes a different personal name.
    not_for_people: str = ""
    _endings: dict[str, frozenset[str]] = field(default_factory=dict)

    def fold(self, key: str) -> str:
        while self.doubled and self.doubled * 2 in key:
            key = key.replace(self.doubled * 2, self.doubled)
        return key

    @cached_property
    def letters(self) -> str:
        return "".join(sorted({letter for slot in self.slots for forms in slot.values() for letter in "".join(forms)}))

    def family(self, key: str) -> str:
        """What a folded key shares with all its possible stems. Keys of different families never affect each other."""
        return key.rstrip(self.letters)

    @cached_property
    def pattern(self) -> str:
        """A regular expression that finds every key that may have a clitic or need folding."""
        tails = {
            f"{f'[{hosts}]' if ANY not in slot else ''}{form}$"
            for slot in self.slots
            for hosts, forms in slot.items()
            for form in forms
        }
        return "|".join(sorted(tails | ({self.doubled * 2} if self.doubled else set())))

    def endings(self, last_letter: str) -> frozenset[str]:
        """Every stack of clitics that can follow a word with this last letter, folded."""
        if last_letter not in self._endings:
            words = {last_letter}
            for slot in self.slots:
                words |= {word + form for word in words for form in _forms(slot, word[-1])}
            self._endings[last_letter] = frozenset(self.fold(word)[1:] for word in words) - {""}
        return self._endings[last_letter]

    def stems(self, key: str, label: str = "") -> list[str]:
        """What a folded key could be without clitics, longest first."""
        cuts = _cuts(self, key[max(len(key.rstrip(self.letters)), SHORTEST_STEM) - 1 :], label == "PER")
        return [key[:-cut] for cut in cuts] if cuts else []

    def cut(self, surface: str, letters: int) -> str:
        """A surface without the last letters of its key."""
        one = f"{self.doubled}+" if self.doubled else "(?!)"
        filler = "[\\W\N{ARABIC TATWEEL}]*"
        cut = re.sub(f"(?:{filler}(?:{one}|[^\\W\N{ARABIC TATWEEL}])){{{letters}}}{filler}$", "", surface)
        # After a consonant, the second letter only joined the clitic on.
        return re.sub(f"(?<=[^اەۆ]{self.doubled}){self.doubled}$", "", cut) if self.doubled else cut


@lru_cache(maxsize=1 << 16)
def _cuts(grammar: Grammar, tail: str, person: bool) -> list[int]:
    """The lengths of the clitics that a key's last letters could be."""
    hosts = [at for at in reversed(range(len(tail) - 1)) if not (person and tail[at] in grammar.not_for_people)]
    return [len(tail) - at - 1 for at in hosts if tail[at + 1 :] in grammar.endings(tail[at])]


def _forms(slot: Slot, letter: str) -> list[str]:
    return [form for hosts, forms in slot.items() if letter in hosts for form in forms] or list(slot.get(ANY, ()))


_VOWELS = "اەۆێیو"
_ALSO: Slot = {ANY: ["یش"], _VOWELS: ["ش", "یش"]}

GRAMMARS = {
    "ckb": Grammar(
        slots=[
            _ALSO,
            {ANY: ["ی", "یان", "مان"]},  # he or she, they, we: a verb's agent leans on the name before it
            {ANY: ["دا", "ەوە"], "اەۆێ": ["دا", "وە", "یەوە"], "یو": ["دا", "ەوە", "یەوە"]},  # in, from
            _ALSO,
            {ANY: ["ە", "ن", "ی"], "اەۆێ": ["یە", "ن", "ی"], "یو": ["ە", "یە", "ن", "ی"]},  # is, are, of
        ],
        doubled="ی",  # یەکێتیی ئەورووپا and یەکێتی ئەورووپا (European Union)
    ),
    # After a consonant, ی makes an adjective or a surname: کرمانشاهی (Kermanshahi) is not کرمانشاه.
    "fa": Grammar(
        slots=[{"او": ["ی", "ست"]}],  # of, is
        not_for_people="و",  # خسروی (Khosravi) is not خسرو (Khosrow)
    ),
}
