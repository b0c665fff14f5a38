import random
from collections import Counter

import numpy as np
import pytest

from mirscout.common.bases import encode
from mirscout.hairpin_rank import copies, survey
from mirscout.hairpin_rank.copies import WORD, copies_of, count_words
from samples import fasta, mirror, random_rna, real_letters


def test_counted_words_have_their_exact_counts_on_both_strands():
    rng = random.Random(0)
    words = [random_rna(rng, WORD, "ACGU") for _ in range(2000)]
    counts = {word: rng.randrange(1, 6) for word in words}
    spelt = [rng.choice((w, mirror(w))) for w, count in counts.items() for _ in range(count)]
    rng.shuffle(spelt)
    index = count_words(encode(["N".join(spelt[k::3])]).data for k in range(3))
    alone = {word: count_words([encode([f"{word}N{word}"]).data]) for word in words[:400]}
    counted = {word: own.keys[0] for word, own in alone.items() if len(own.keys)}
    assert len(counted) == pytest.approx(400 / 8, abs=20)
    found = Counter(dict(zip(index.keys.tolist(), index.counts.tolist(), strict=True)))
    for word, key in counted.items():
        assert found[key] == counts[word]


def test_copy_numbers_hold_when_the_genome_is_enlarged(candidates, write):
    letters, rng = real_letters(), random.Random(1)
    others = {"more": "".join(rng.choices("ACGT", k=2_000_000))}
    genomes = {"a": letters}, {"a": letters} | others, {"a": letters, "b": mirror(letters) * 9}
    once, larger, tenfold = (
        copies_of(survey.survey(write(fasta(genome))).copies, candidates.contexts).log10
        for genome in genomes
    )
    assert np.median(once) == 0 < once.max()
    assert np.mean(once == larger) > 0.99
    assert np.quantile(tenfold - once, [0.05, 0.95]) == pytest.approx(1)


def test_blocks_and_spilling_to_disk_lose_no_word(write, monkeypatch):
    letters = real_letters() * 2
    whole = count_words([encode([letters]).data])
    monkeypatch.setattr(copies, "_IN_MEMORY", 100)
    monkeypatch.setattr(survey, "_COUNTED_AT_ONCE", 1)
    for one, other in zip(whole, survey.survey(write(fasta({"a": letters}))).copies, strict=True):
        assert np.array_equal(one, other)


def test_the_sample_is_bounded_and_ignores_names_order_and_case(write, monkeypatch):
    monkeypatch.setattr(survey, "SMALLEST_SAMPLE", 10_000)
    monkeypatch.setattr(survey, "LARGEST_SAMPLE", 40_000)
    rng = random.Random(2)
    texts = [random_rna(rng, rng.randrange(40_000), "ACGT") for _ in range(30)]
    first = survey.survey(write(fasta(dict(enumerate([*texts, "N" * 50_000])))))
    second = survey.survey(write(fasta({f"c{k}": t.lower() for k, t in enumerate(texts[::-1])})))
    assert first.sample == second.sample
    assert 20_000 < sum(map(len, first.sample)) <= 40_000
    assert first.bases == second.bases == sum(map(len, texts))
