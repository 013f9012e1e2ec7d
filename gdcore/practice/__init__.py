"""Marking a hand calculation, and making problems to do by hand."""
