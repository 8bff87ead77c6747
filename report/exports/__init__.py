"""A report in each of its formats. Import a format's module when it is wanted, since each brings a library."""
