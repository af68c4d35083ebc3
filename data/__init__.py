"""The course tables, installed as `course_utils.data`."""
