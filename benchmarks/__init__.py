"""Timings and simulations behind the figures in docs/."""
