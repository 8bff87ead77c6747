"""Results as text, tables and charts, which a page or the report can show."""
