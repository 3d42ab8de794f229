"""What stands in for Nova, Neutron and the nodes.

The simulation sits behind Heat's client plug-ins, so the resource types are Heat's own, with their
schemas and their rules for replacing, rebuilding and resizing.
"""
