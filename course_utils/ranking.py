"""Intervals for average precision and ROC-AUC, from how far each row moves them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .intervals import padded_interval
from .thresholds import ThresholdCounts, count_at_thresholds

# Paddings, in cases. docs/intervals.md shows what happens with less.
AP_PADDING = 0.5
ROC_AUC_PADDING = 0.25
DIFFERENCE_PADDING = 0.1


class Influence(NamedTuple):
    """How far one positive, or one negative, at each threshold moves a metric.

    Squared and summed over the rows, the influences give the metric's variance.
    """

    positive: NDArray[np.float64]
    negative: NDArray[np.float64]


def _ap_influence(counts: ThresholdCounts) -> Influence:
    # A row changes the precision of every positive that scores no higher than it does.
    weight = counts.new_tp / (counts.tp + counts.fp) / counts.positives
    harm = (weight * counts.precision)[::-1].cumsum()[::-1]
    help_ = weight[::-1].cumsum()[::-1] - harm
    own_precision = (counts.precision - counts.average_precision) / counts.positives
    return Influence(own_precision + help_, -harm)


def _delong_influence(counts: ThresholdCounts) -> Influence:
    positives, negatives = counts.positives, counts.negatives
    negatives_below = 1 - (counts.fp - counts.new_fp / 2) / negatives
    positives_above = (counts.tp - counts.new_tp / 2) / positives
    return Influence(
        (negatives_below - counts.roc_auc) / (positives * (positives - 1)) ** 0.5,
        (positives_above - counts.roc_auc) / (negatives * (negatives - 1)) ** 0.5,
    )


class _Metric(NamedTuple):
    influence: Callable[[ThresholdCounts], Influence]
    cases: int
    padding: float


def _metrics(counts: ThresholdCounts) -> dict[str, _Metric]:
    return {
        "average_precision": _Metric(_ap_influence, counts.positives, AP_PADDING),
        "roc_auc": _Metric(_delong_influence, _smaller_class(counts), ROC_AUC_PADDING),
    }


def _smaller_class(counts: ThresholdCounts) -> int:
    return min(counts.positives, counts.negatives)


def ranking_metrics(
    is_positive: NDArray[np.bool_], scores: NDArray[np.float64]
) -> dict[str, tuple[float, float, float]]:
    """Return each ranking metric as (value, low, high). One row of a class gives no interval."""
    counts = count_at_thresholds(is_positive, scores).merge_negative_runs()
    rows = {}
    for name, metric in _metrics(counts).items():
        value, low, high = getattr(counts, name), np.nan, np.nan
        if _smaller_class(counts) > 1:
            positive, negative = metric.influence(counts)
            variance = (counts.new_tp * positive**2 + counts.new_fp * negative**2).sum()
            low, high = padded_interval(value, variance, metric.cases, metric.padding)
        rows[name] = value, low, high
    return rows


def ranking_differences(
    is_positive: NDArray[np.bool_], scores_a: NDArray[np.float64], scores_b: NDArray[np.float64]
) -> dict[str, tuple[float, float, float]]:
    """Return each ranking metric's a - b as (difference, low, high), paired row by row."""
    a, places_a = _count_and_place(is_positive, scores_a)
    b, places_b = _count_and_place(is_positive, scores_b)
    rows = {}
    for name, metric in _metrics(a).items():
        difference, low, high = getattr(a, name) - getattr(b, name), np.nan, np.nan
        if _smaller_class(a) > 1:
            paired = np.concatenate(metric.influence(a))[places_a]
            paired -= np.concatenate(metric.influence(b))[places_b]
            # Summed in sorted order, so that row order cannot change even the last digit.
            variance = np.sort(paired**2).sum()
            # A difference lies within -1 to 1: move it to 0 to 1, and the interval back.
            low, high = padded_interval(
                (difference + 1) / 2, variance / 4, metric.cases, DIFFERENCE_PADDING
            )
        rows[name] = difference, 2 * low - 1, 2 * high - 1
    return rows


def _count_and_place(
    is_positive: NDArray[np.bool_], scores: NDArray[np.float64]
) -> tuple[ThresholdCounts, NDArray[np.intp]]:
    """Return the counts, and each row's place in an `Influence` laid end to end."""
    counts = count_at_thresholds(is_positive, scores).merge_negative_runs()
    steps = len(counts.thresholds)
    places = np.empty(len(scores), dtype=np.intp)
    places[np.argsort(scores)[::-1]] = np.repeat(np.arange(steps), counts.new_tp + counts.new_fp)
    return counts, places + steps * ~is_positive
