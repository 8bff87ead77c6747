"""The prose of a paper, written from what was done."""
