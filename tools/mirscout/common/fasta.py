"""Reading FASTA in blocks, at one byte of memory for each base of the current sequence."""

from collections.abc import Iterator

from mirscout.common.bases import NUCLEOTIDES
from mirscout.common.source import Kind, Source

_WHITE_SPACE = b" \t\n"
_LETTERS = NUCLEOTIDES + "X"  # RepeatMasker can mask with X
_ALLOWED = (_LETTERS + _LETTERS.lower()).encode()


def read_genome(source: Source) -> Iterator[tuple[str, bytearray]]:
    source.expect("a genome", Kind.FASTA)
    return read_fasta(source)


def read_fasta(source: Source) -> Iterator[tuple[str, bytearray]]:
    """Yield each ID with its letters, in the case that the file has."""
    first_lines: dict[str, int] = {}
    name, letters, line = None, bytearray(), 0
    for block in source.blocks():
        # `line` is the number of the line on which the text at hand starts.
        for position, text in enumerate(f"\n{block}".split("\n>")):
            if position:
                if name is not None:
                    yield name, letters
                header, newline, rest = text.partition("\n")
                line += 1
                name, letters = _new_name(source, header, line, first_lines), bytearray()
                text = newline + rest
            if name is not None:
                letters += _letters(source, name, text, line)
            elif ">" in text and not text.lstrip().startswith("#"):
                raise source.error("a header must start with '>', with nothing before it")
            line += text.count("\n")
        line -= 1
    if name is not None:
        yield name, letters


def _new_name(source: Source, header: str, line: int, first_lines: dict[str, int]) -> str:
    if not (words := header.split(maxsplit=1)):
        raise source.error("a sequence has no ID; put a name after '>'", line)
    if (first := first_lines.setdefault(words[0], line)) != line:
        problem = f"duplicate sequence ID {words[0]!r}, first seen on line {first}"
        raise source.error(f"{problem}; make the first word of each header unique", line)
    return words[0]


def _letters(source: Source, name: str, text: str, line: int) -> bytes:
    letters = text.encode().translate(None, _WHITE_SPACE)
    if others := letters.translate(None, _ALLOWED):
        odd = others.decode()[0]
        if odd.upper() in "EFILPQ*":
            remedy = "this looks like protein; give DNA or RNA"
        elif odd == ">":
            remedy = "a header must start its own line"
        else:
            remedy = "only nucleotide letters are allowed"
        line += text.count("\n", 0, text.index(odd))
        raise source.error(f"{odd!r} in sequence {name!r}: {remedy}", line)
    return letters
