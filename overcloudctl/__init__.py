"""Deploy and operate a Heat stack of nodes in roles."""
