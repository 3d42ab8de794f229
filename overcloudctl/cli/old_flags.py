"""The options of ``openstack overcloud deploy`` that we have no option of our own for.

Each one sets a parameter, is accepted with a note, or is refused. None shows in ``--help``.
"""

from __future__ import annotations

import argparse
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from overcloudctl.errors import InputError
from overcloudctl.model.shorthand import Shorthand

HELP = (
    "The options of `openstack overcloud deploy`, such as --compute-scale and --ntp-server, are "
    "accepted too: see docs/from-tripleo.md."
)


def _size(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text):
        raise argparse.ArgumentTypeError(f"expected a number of nodes, not {text!r}")
    return int(text)


def _switch(value: object = True) -> dict[str, Any]:
    return {"action": "store_const", "const": value}


@dataclass(frozen=True)
class Sets:
    names: tuple[str, ...]
    syntax: Mapping[str, Any] = field(default_factory=dict)
    on_create_only: bool = False


@dataclass(frozen=True)
class Ignored:
    why: str
    syntax: Mapping[str, Any] = field(default_factory=_switch)


@dataclass(frozen=True)
class Unsupported:
    why: str
    syntax: Mapping[str, Any] = field(default_factory=_switch)


def _sets(*names: str, on_create_only: bool = False, **syntax: Any) -> Sets:
    return Sets(names, syntax, on_create_only)


_ALWAYS_CHECKED = Ignored("the inputs are always validated, and an error always stops the command")
_NO_SSH = Ignored("overcloudctl never logs in to a node", syntax={})
_REGISTRATION = {
    "--reg-method": _sets("rhel_reg_method", choices=("satellite", "portal")),
    "--reg-org": _sets("rhel_reg_org"),
    "--reg-force": _sets("rhel_reg_force", **_switch()),
    "--reg-sat-url": _sets("rhel_reg_sat_url"),
    "--reg-activation-key": _sets("rhel_reg_activation_key"),
}
OLD_FLAGS: Mapping[str, Sets | Ignored | Unsupported] = {
    "--control-scale": _sets("ControllerCount", type=_size),
    "--compute-scale": _sets("ComputeCount", type=_size),
    "--ceph-storage-scale": _sets("CephStorageCount", type=_size),
    "--block-storage-scale": _sets("BlockStorageCount", type=_size),
    "--swift-storage-scale": _sets("ObjectStorageCount", type=_size),
    "--control-flavor": _sets("OvercloudControlFlavor", "OvercloudControllerFlavor"),
    "--compute-flavor": _sets("OvercloudComputeFlavor"),
    "--ceph-storage-flavor": _sets("OvercloudCephStorageFlavor"),
    "--block-storage-flavor": _sets("OvercloudBlockStorageFlavor"),
    "--swift-storage-flavor": _sets("OvercloudSwiftStorageFlavor", "OvercloudObjectStorageFlavor"),
    "--ntp-server": _sets("NtpServer"),
    "--libvirt-type": _sets("NovaComputeLibvirtType", on_create_only=True, choices=("kvm", "qemu")),
    "--neutron-flat-networks": _sets("NeutronFlatNetworks"),
    "--neutron-physical-bridge": _sets("HypervisorNeutronPhysicalBridge"),
    "--neutron-bridge-mappings": _sets("NeutronBridgeMappings"),
    "--neutron-public-interface": _sets("NeutronPublicInterface"),
    "--neutron-network-vlan-ranges": _sets("NeutronNetworkVLANRanges"),
    "--neutron-mechanism-drivers": _sets("NeutronMechanismDrivers"),
    "--neutron-network-type": _sets("NeutronNetworkType", on_create_only=True),
    "--neutron-tunnel-types": _sets("NeutronTunnelTypes", on_create_only=True),
    "--neutron-tunnel-id-ranges": _sets("NeutronTunnelIdRanges", on_create_only=True),
    "--neutron-vni-ranges": _sets("NeutronVniRanges", on_create_only=True),
    "--neutron-disable-tunneling": _sets(
        "NeutronEnableTunnelling", on_create_only=True, **_switch(False)
    ),
    **_REGISTRATION,
    "--validation-errors-fatal": _ALWAYS_CHECKED,
    "--validation-errors-nonfatal": _ALWAYS_CHECKED,
    "--disable-validations": _ALWAYS_CHECKED,
    "--deployed-server": Ignored("the environment files alone decide where servers come from"),
    "--no-cleanup": Ignored("templates are rendered in memory. `render` writes them out"),
    "--skip-postconfig": Ignored("nothing runs after the stack is complete"),
    "--no-proxy": Ignored("the rc file adds the overcloud's hosts to your own $no_proxy", {}),
    "--overcloud-ssh-user": _NO_SSH,
    "--overcloud-ssh-key": _NO_SSH,
    "--update-plan-only": Unsupported(
        "there is no plan in Swift to update. To see what would change, run `plan`; to deploy, "
        "leave it out"
    ),
    "--config-download": Unsupported(
        "overcloudctl does not run config-download's playbooks. Leave it out to get the stack "
        "alone, with its nodes not configured"
    ),
    "--force-postconfig": Unsupported(
        "overcloudctl does not set up the overcloud's Keystone from outside"
    ),
    "--run-validations": Unsupported(
        "overcloudctl does not run the tripleo-validations playbooks. Run them first, and leave "
        "it out"
    ),
}


def add_old_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rhel-reg", action="store_true", help=argparse.SUPPRESS)
    for option, meaning in OLD_FLAGS.items():
        parser.add_argument(option, dest=option, help=argparse.SUPPRESS, **meaning.syntax)


def refuse_unsupported(args: argparse.Namespace) -> None:
    if refusals := [
        f"{option} is not supported: {meaning.why}."
        for option, meaning, _ in _given(args)
        if isinstance(meaning, Unsupported)
    ]:
        raise InputError("\n".join(refusals))


def notes(args: argparse.Namespace) -> list[str]:
    return [
        f"Note: {option} is ignored: {meaning.why}."
        for option, meaning, _ in _given(args)
        if isinstance(meaning, Ignored)
    ]


def shorthands(args: argparse.Namespace) -> tuple[Shorthand, ...]:
    return tuple(
        # To ask for no nodes of a role that the set lacks is harmless. To ask for some is not.
        Shorthand(option, meaning.names, str(value), meaning.on_create_only, _wants_nodes(value))
        for option, meaning, value in _given(args)
        if isinstance(meaning, Sets)
    )


def _wants_nodes(value: object) -> bool:
    return type(value) is int and value > 0


def _given(args: argparse.Namespace) -> Iterator[tuple[str, Sets | Ignored | Unsupported, object]]:
    for option, meaning in OLD_FLAGS.items():
        value = getattr(args, option)
        if value is None and option == "--reg-method" and args.rhel_reg:
            value = "satellite"
        if value is None:
            continue
        if option in _REGISTRATION and not args.rhel_reg:
            meaning = Ignored("it goes with --rhel-reg")
        yield option, meaning, value
