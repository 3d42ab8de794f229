"""The only user of the OpenStack client libraries. Their objects and exceptions stay in here."""
