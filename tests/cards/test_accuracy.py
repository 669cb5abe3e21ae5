from random import Random

import pytest
from scipy.stats import binomtest
from sklearn import metrics

from ardoise_cards.scheduling.accuracy import Bin, Prediction, Rate, log_loss, pooled


@pytest.mark.parametrize("trials", [1, 2, 7, 30, 400, 350_000])
def test_the_wilson_interval_agrees_with_scipy(trials):
    for successes in {0, 1, trials // 2, trials * 9 // 10, trials}:
        expected = binomtest(successes, trials).proportion_ci(method="wilson")
        assert Rate(successes, trials).interval == pytest.approx(expected, abs=1e-12)


def test_log_loss_agrees_with_scikit_learn():
    rng = Random(0)
    recalls, outcomes = [rng.random() for _ in range(50)], [rng.random() < 0.8 for _ in range(50)]
    assert log_loss(map(Prediction, recalls, outcomes)) == pytest.approx(metrics.log_loss(outcomes, recalls))


def test_pooled_bins_weigh_as_much_as_their_reviews():
    assert pooled([Bin(0.5, Rate(0, 1)), Bin(1, Rate(3, 3))]) == Bin(0.875, Rate(3, 4))
