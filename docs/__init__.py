"""The look-up pages, installed as `course_utils.docs`."""
