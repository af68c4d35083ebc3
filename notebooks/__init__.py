"""The lessons, installed as `course_utils.notebooks`."""
