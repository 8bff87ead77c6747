"""From a table to a Model, and everything that is asked of one."""
