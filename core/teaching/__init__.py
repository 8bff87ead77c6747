"""Simulated people, and small problems to learn on."""
