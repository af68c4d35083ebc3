"""Scripts for maintaining the course. They are not installed."""
