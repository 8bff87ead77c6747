"""Parts of pages that have widgets."""
