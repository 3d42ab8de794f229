"""Facts to harvest, written briefly."""

from overcloudctl.harvest.facts import Facts
from overcloudctl.model.roles import Member, Node
from overcloudctl.model.stack import Output, Status


def node(index=0, role="Compute", status="CREATE_COMPLETE", **outputs):
    """``oc-compute-0`` at 192.0.2.10, and so on. ``outputs`` override and add to that."""
    name = outputs.setdefault("hostname", f"oc-{role.lower()}-{index}")
    address = outputs.setdefault("ip_address", f"192.0.2.{10 + index}")
    outputs.setdefault("hosts_entry", f"{address} {name}")
    return Node(Member(role, index), Status(status), name, f"id-{index}", address, outputs)


def outputs(**values):
    """An exception stands for a broken output."""
    return {
        key: Output(key, None, error=str(v)) if isinstance(v, Exception) else Output(key, v)
        for key, v in values.items()
    }


def facts(*nodes, roles=("Controller", "Compute"), current=True, **values):
    return Facts("oc", roles, nodes, outputs(**values), current)
