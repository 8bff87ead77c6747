"""From a table to the rows and columns that a model uses."""
