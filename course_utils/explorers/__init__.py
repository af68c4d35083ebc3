"""Figures with sliders. Each is one line in a notebook, and leaves a still picture behind."""

from .scoring import explore_cost, explore_prevalence, explore_threshold
from .training import explore_class_weight, explore_smote

__all__ = [
    "explore_class_weight",
    "explore_cost",
    "explore_prevalence",
    "explore_smote",
    "explore_threshold",
]
