import json

import numpy as np
import pytest
from scipy import stats

from mirscout.common.errors import DataError, UsageError
from mirscout.lscore import paper
from mirscout.lscore.distributions import SkewNormal, ZeroExponential
from mirscout.lscore.model import Model, Term
from mirscout.lscore.options import SHIPPED

NORMAL = SkewNormal(0, 1, 0)


@pytest.mark.parametrize("shape", [-20, -3, 0, 0.5, 8])
def test_tails_agree_with_scipy(shape):
    reference = stats.skewnorm(shape, 2, 3)
    values = np.concatenate(
        [reference.ppf([1e-12, 1e-4, 0.1, 0.5]), reference.isf([0.1, 1e-4, 1e-12])]
    )
    below, above = SkewNormal(2, 3, shape).log_tails(values)
    assert below == pytest.approx(np.log(reference.cdf(values)), abs=1e-3)
    assert above == pytest.approx(np.log(reference.sf(values)), abs=1e-3)
    assert SkewNormal(2, 3, shape).quantile(0.9) == pytest.approx(reference.ppf(0.9), abs=1e-3)


def test_far_tails_do_not_underflow():
    assert NORMAL.log_tails(np.array([-100.0]))[0] == pytest.approx(
        stats.norm.logcdf(-100), rel=1e-4
    )
    assert np.isfinite(SkewNormal(0, 1, 20).log_tails(np.array([-1e9, 1e9]))).all()


@pytest.mark.parametrize(
    ("tail", "expected"), [("lower", [0.1, 1, 1]), ("upper", [1, 1, 0.5]), ("both", [0.1, 1, 0.5])]
)
def test_s_is_the_tail_over_the_cutoff(tail, expected):
    values = stats.norm.ppf([0.01, 0.5, 0.95])
    assert 10 ** Term("Q", tail, NORMAL).log10_s(values, 0.9) == pytest.approx(expected, rel=1e-4)


def test_p_has_a_mass_at_zero():
    term = Term("P", "upper", ZeroExponential(zeros=0.8, mean=0.05))
    assert 10 ** term.log10_s(np.array([0, 0.01, 0.1]), 0.9) == pytest.approx(
        [1, 1, 2 * np.exp(-2)]
    )
    assert term.limits(0.9)[1] == pytest.approx(0.05 * np.log(2))


def test_l_is_the_weighted_product():
    model = Model("m", (Term("Q", "upper", NORMAL, 2.0), Term("dP", "lower", NORMAL, 3.0)))
    values = {"Q": stats.norm.ppf([0.99]), "dP": stats.norm.ppf([0.05])}
    assert 10 ** model.log10_l(values) == pytest.approx(0.1**2 * 0.5**3, rel=1e-4)
    assert 10 ** model.adjusted(0.95, unweighted=True).log10_l(values) == pytest.approx(
        0.2, rel=1e-4
    )


@pytest.mark.parametrize("path", sorted(SHIPPED.glob("*.json")), ids=lambda path: path.stem)
def test_shipped_models_are_the_papers_final_kind(path):
    model = Model.load(path.stem)
    assert model.dump() == path.read_text()
    assert (model.name, model.cutoff) == (path.stem, 0.9)
    assert {t.name: t.weight**2 for t in model.terms} == pytest.approx(
        {n: p for n, (_, p) in paper.TABLE_1.items()}, rel=1e-3
    )
    assert model.training["hairpins"] >= 1000


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"kind": "maturebayes"}, "is a model for maturebayes, not for lscore"),
        ({"format_version": 2}, "model format 2.*upgrade"),
        ({"descriptors": [{}]}, "lacks 'name'"),
        ({"cutoff": 90}, "cut-off"),
    ],
)
def test_other_models_are_refused_by_name(write, change, cause):
    with pytest.raises(DataError, match=cause):
        Model.load(write(json.dumps(json.loads(Model.load().dump()) | change)))


def test_an_unknown_name_lists_the_shipped_models():
    with pytest.raises(UsageError, match="mammalia, metazoa"):
        Model.load("mammals")
