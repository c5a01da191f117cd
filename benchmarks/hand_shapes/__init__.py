"""Finger counting and personal enrolment, on real clips."""
