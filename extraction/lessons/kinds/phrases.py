"""The kind of lesson about a yes/no or a choice field."""

from dataclasses import dataclass
from typing import ClassVar

from extraction.lessons.kinds.values import Kind


@dataclass(frozen=True, slots=True)
class PhraseWording:
    """With an `answer`, `words` are a phrase that means it.

    Without one, they are a question or a label, and the answer is the option that is ticked or printed there. With
    neither, it is the option that is ticked or printed anywhere.
    """

    words: str = ""
    answer: str = ""
    # The words are printed whatever the answer is, so only a tick beside them counts.
    boxed: bool = False
    # Where the page alone does not show whose a tick is: -1 if it comes before its words, and 1 if after them.
    side: int = 0
    # The negations and conditions that its sentence had, such as "not identified any". Others put the answer in doubt.
    despite: str = ""
    # A short phrase that stood by itself, as a stamp does. The same words inside a sentence are something else.
    alone: bool = False
    # Only one issuer is known to word it so, so its absence from another's document proves little.
    tentative: bool = False


@dataclass(frozen=True, slots=True)
class PhraseLesson:
    """`otherwise` is the answer when none of the wordings is printed. It counts as a wording of its own."""

    kind: ClassVar[Kind] = Kind.PHRASE
    wordings: tuple[PhraseWording, ...] = ()
    otherwise: str = ""
