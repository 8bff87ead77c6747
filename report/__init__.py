"""Results as text, tables and charts, and the documents made of them."""
