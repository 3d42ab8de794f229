"""The commands: options in, one action called, its result handed to a view."""
