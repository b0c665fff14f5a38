"""Hairpin records as GFF3 text, in both directions."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from urllib.parse import quote, unquote

from mirscout.common.bases import as_rna
from mirscout.common.hairpin import LONGEST_ARM, Arm, Hairpin
from mirscout.common.provenance import END_MARK, FAILED_MARK
from mirscout.common.source import NOT_A_RECORD, Source

HAIRPIN_TYPES = ("pre_miRNA", "miRNA_primary_transcript", "primary_transcript", "stem_loop")
_HELD_BACK = 4096  # hairpins that stay open for arms further down a streamed file

_RESERVED = re.compile(r"[\x00-\x1f\x7f%;=&,]")
_SEQUENCE = re.compile(r"[A-Za-z]*")
_STRUCTURE = re.compile(r"[!-~]*")


def escape(value: str) -> str:
    return _RESERVED.sub(lambda match: quote(match[0]), value)


@lru_cache(maxsize=64)
def _escape_seqid(seqid: str) -> str:
    return quote(seqid, safe=":^*$@!+?|").replace("~", "%7E")


def format_attributes(attributes: dict[str, str]) -> str:
    return ";".join([f"{key}={value}" for key, value in attributes.items()])


def format_hairpin(hairpin: Hairpin) -> str:
    seqid, name, strand = _escape_seqid(hairpin.seqid), escape(hairpin.id), hairpin.strand
    carried = {
        "sequence": hairpin.sequence,
        "structure": hairpin.structure,
        "flank5": hairpin.flank5,
        "flank3": hairpin.flank3,
    }
    attributes = {"ID": name, **hairpin.attributes, **{k: v for k, v in carried.items() if v}}
    text = (
        f"{seqid}\t{hairpin.source}\tpre_miRNA\t{hairpin.start + 1}\t{hairpin.stop}"
        f"\t{hairpin.score}\t{strand}\t.\t{format_attributes(attributes)}\n"
    )
    for arm in hairpin.arms:
        text += (
            f"{seqid}\t{arm.source}\tmiRNA\t{arm.start + 1}\t{arm.stop}"
            f"\t{arm.score}\t{strand}\t.\t{format_attributes(arm.attributes | {'Parent': name})}\n"
        )
    return text


def read_gff3(
    source: Source, skipped: Counter[str], streaming: bool
) -> Iterator[tuple[int, Hairpin]]:
    """Yield hairpins with their arms and line numbers, and count other features by type."""
    held: dict[str, tuple[int, Hairpin]] = {}
    waiting_arms: defaultdict[str, list[tuple[int, Arm]]] = defaultdict(list)
    copies: Counter[str] = Counter()
    for line, kind, feature in _features(source):
        if _is_hairpin(kind, feature):
            if feature.id in held:
                copies[feature.id] += 1
                feature.id += f".{copies[feature.id] + 1}"
            name = feature.id
            # What it was part of is not passed on, and GFF3 allows no link to nothing.
            feature.attributes.pop("Parent", None)
            feature.attributes.pop("Derives_from", None)
            held[name] = line, feature
            if name in waiting_arms:
                feature.arms = tuple(arm for _, arm in waiting_arms.pop(name))
        elif kind == "miRNA" and (parent := _parent(feature)):
            attributes = {"ID": escape(feature.id), **feature.attributes}
            arm = Arm(feature.start, feature.stop, feature.score, attributes, feature.source)
            if parent in held:
                held[parent][1].arms += (arm,)
            else:
                waiting_arms[parent].append((line, arm))
        else:
            skipped[kind] += 1
        if streaming and len(held) == 2 * _HELD_BACK:
            for name in list(islice(held, _HELD_BACK)):
                yield held.pop(name)
    if not held and skipped:
        wanted, found = ", ".join(HAIRPIN_TYPES), ", ".join(islice(skipped, 3))
        raise source.error(f"has no feature of type {wanted}, only such as {found}")
    for parent, arms in waiting_arms.items():
        if streaming:
            raise source.error(f"no hairpin {parent!r} near this arm; sort by position", arms[0][0])
        skipped["miRNA"] += len(arms)
    yield from held.values()


def _is_hairpin(kind: str, feature: Hairpin) -> bool:
    # Ensembl gives whole hairpins the type that the specification has for mature arms.
    return kind in HAIRPIN_TYPES or (kind == "miRNA" and feature.stop - feature.start > LONGEST_ARM)


def _parent(arm: Hairpin) -> str:
    derives_from = arm.attributes.pop("Derives_from", "")  # as miRBase has it
    return unquote((arm.attributes.get("Parent") or derives_from).split(",")[0])


def _features(source: Source) -> Iterator[tuple[int, str, Hairpin]]:
    for line, text in source.lines():
        if text.startswith(("##FASTA", ">")):
            return
        if text.startswith(FAILED_MARK):
            raise source.error("is incomplete, because the command that wrote it failed")
        if text.startswith(END_MARK):
            source.has_end_mark = True
        if not NOT_A_RECORD.match(text):
            try:
                yield line, *_parse(text)
            except ValueError as problem:
                raise source.error(str(problem), line) from None


def _parse(text: str) -> tuple[str, Hairpin]:
    columns = text.strip().split("\t")
    if len(columns) != 9:
        raise ValueError(f"GFF3 needs 9 tab-separated columns, but this line has {len(columns)}")
    seqid, source, kind, first, last, score, strand, _, listed = map(str.strip, columns)
    if not (first.isdecimal() and last.isdecimal() and 0 < int(first) <= int(last)):
        raise ValueError(f"{first!r} to {last!r} is no range; GFF3 needs 1 <= start <= end")
    if strand not in ("+", "-", ".", "?"):
        raise ValueError(f"strand {strand!r} must be +, - or .")
    attributes = _parse_attributes(listed)
    name = unquote(attributes.pop("ID", ""))
    hairpin = Hairpin(unquote(seqid), int(first) - 1, int(last), strand, name)
    hairpin.score, hairpin.attributes, hairpin.source = score, attributes, source
    if "sequence" in attributes and _is_hairpin(kind, hairpin):
        _take_sequence(hairpin)
    return kind, hairpin


def _parse_attributes(listed: str) -> dict[str, str]:
    attributes = {}
    for item in listed.split(";"):
        key, equals, value = item.strip().partition("=")
        if value:
            attributes[key] = value
        elif not equals and key not in ("", "."):
            raise ValueError(f"attribute {key[:40]!r} is not key=value; convert GTF to GFF3 first")
    return attributes


def _take_sequence(hairpin: Hairpin) -> None:
    sequences = [hairpin.attributes.pop(key, "") for key in ("sequence", "flank5", "flank3")]
    hairpin.sequence, hairpin.flank5, hairpin.flank3 = map(as_rna, sequences)
    hairpin.structure = hairpin.attributes.pop("structure", "")
    length = hairpin.stop - hairpin.start
    if not (_SEQUENCE.fullmatch("".join(sequences)) and _STRUCTURE.fullmatch(hairpin.structure)):
        raise ValueError("the sequence, flanks or structure hold characters that they cannot")
    if len(hairpin.structure) not in (0, len(hairpin.sequence)):
        raise ValueError("the structure is not as long as the sequence; is the file cut short?")
    if len(hairpin.sequence) != length:  # another tool has changed the extent
        hairpin.sequence = hairpin.structure = hairpin.flank5 = hairpin.flank3 = ""
