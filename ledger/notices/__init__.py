"""Telling people, by email and signed webhook, what needs them."""
