"""Nova boots no server whose port is unbound, and there is no switch to bind one to."""

from neutron_lib.plugins.ml2.api import MechanismDriver


class BindEveryPort(MechanismDriver):
    def initialize(self):
        """There is nothing to set up."""

    def bind_port(self, context):
        context.set_binding(context.segments_to_bind[0]["id"], "other", {}, status="ACTIVE")
