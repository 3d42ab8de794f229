"""Each upstream release with isolated networks, assembled once for the whole run."""

from functools import cache
from pathlib import Path

from overcloudctl.assembly import assemble
from overcloudctl.model.bundle import Inputs
from tests.upstream.sets import upstream_set

NETWORKING = ("environments/network-isolation.yaml", "environments/net-single-nic-with-vlans.yaml")


@cache
def bundle_of(version):
    return assemble(Inputs(upstream_set(version), environments=tuple(map(Path, NETWORKING))))
