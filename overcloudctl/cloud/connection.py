"""Credentials, found as the ``openstack`` command finds them, and the session that uses them."""

from __future__ import annotations

import os
import warnings
from argparse import Namespace
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import openstack.config
import yaml
from keystoneauth1 import exceptions as keystone_errors
from keystoneauth1 import loading
from openstack import exceptions as sdk_errors
from openstack.config import loader
from openstack.config.cloud_region import CloudRegion

from overcloudctl.cloud.catalog import Catalog, ListedCatalog
from overcloudctl.cloud.faults import read
from overcloudctl.cloud.heat import Heat
from overcloudctl.errors import InputError, Position

REQUEST_TIMEOUT = 120.0
"""Seconds, unless ``api_timeout`` is configured. keystoneauth has no default of its own."""

_SESSION_OPTIONS = {"cloud", "auth_type", "cacert", "cert", "key", "insecure", "api_timeout"}
_SERVICE_OPTIONS = ("region_name", "interface", "endpoint_type", "endpoint_override", "api_version")
_HOW_TO_CONNECT = (
    "Name a cloud from clouds.yaml with --os-cloud, set the OS_* variables, "
    "or add --sandbox to use the embedded Heat."
)


@dataclass(frozen=True)
class Cloud:
    heat: Heat
    catalog: Catalog | ListedCatalog
    credentials: tuple[Any, ...]
    """The passwords and tokens in use, so that they can be kept out of messages."""


def connect(options: Mapping[str, Any], clouds_yaml: Path | None = None) -> Cloud:
    """Connect with ``--os-*`` options. With ``clouds_yaml``, nothing else has a say."""
    _check_option_names(options)
    region = _region(options, clouds_yaml)
    region.config["api_timeout"] = region.config.get("api_timeout") or REQUEST_TIMEOUT
    # The bare session never retries. The SDK's adapters can, and would repeat a write.
    session = region.get_session()
    session.session.trust_env = clouds_yaml is None  # or $http_proxy would get the sandbox's token
    endpoint = region.get_endpoint("orchestration") or read(
        "find Heat",
        lambda: session.get_endpoint(
            service_type="orchestration",
            interface=region.get_interface("orchestration"),
            region_name=region.get_region_name("orchestration"),
        ),
    )
    if not endpoint:
        raise InputError("The credentials are not scoped to a project, so they do not reach Heat.")
    credentials = tuple(
        value
        for name, value in region.get_auth_args().items()
        if name in ("password", "token", "passcode") or name.endswith("secret")
    )
    heat = Heat(session, endpoint, region.config.get("auth_type", ""))
    return Cloud(heat, Catalog(region), credentials)


def _check_option_names(options: Mapping[str, Any]) -> None:
    """The SDK would ignore a misspelt ``--os-cloud``, and connect to the default cloud."""
    names = {name.removeprefix("os_") for name in options} - _SESSION_OPTIONS
    names = {name for name in names if not name.endswith(_SERVICE_OPTIONS)}
    loaders: Mapping[str, Any] = loading.get_available_plugin_loaders() if names else {}
    for plugin in loaders.values():
        for option in plugin.get_options():
            names -= {each.name.replace("-", "_") for each in (option, *option.deprecated)}
    if names:
        raise InputError(f"There is no option --os-{min(names).replace('_', '-')}.")


def _check_syntax(*candidates: str | None) -> None:
    """The SDK would pass over a broken file, to the next one that has a cloud of that name."""
    path = next((each for each in candidates if each and os.access(each, os.R_OK)), None)
    if path and not path.endswith(".json"):
        with Path(path).open("rb") as stream:
            yaml.safe_load(stream)


def _region(options: Mapping[str, Any], clouds_yaml: Path | None) -> CloudRegion:
    warnings.filterwarnings("ignore", module="openstack")
    arguments = Namespace(**options)
    try:
        if clouds_yaml is None:
            _check_syntax(os.environ.get("OS_CLIENT_CONFIG_FILE"), *loader.CONFIG_FILES)
            _check_syntax(os.environ.get("OS_CLIENT_SECURE_FILE"), *loader.SECURE_FILES)
        config = openstack.config.OpenStackConfig(
            config_files=[str(clouds_yaml)] if clouds_yaml else None,
            secure_files=[] if clouds_yaml else None,
            load_envvars=clouds_yaml is None,
            app_name="overcloudctl",
        )
        if not (auth := config.get_one(options.get("os_cloud"), False, arguments).config["auth"]):
            raise InputError(f"No cloud credentials were found. {_HOW_TO_CONNECT}")
        # Unlike the openstack command, the SDK lets a file or variable beat such an option.
        typed = {name: options[f"os_{name}"] for name in auth if f"os_{name}" in options}
        return config.get_one(options.get("os_cloud"), argparse=arguments, auth=typed)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        position = Position(mark.name, mark.line + 1) if mark else None
        raise InputError(f"This is not valid YAML: {error.problem}.", position) from None
    except (AttributeError, TypeError, ValueError, yaml.YAMLError):  # the SDK checks no shapes
        raise InputError(
            "The credentials are unusable: clouds.yaml must be YAML text with a map `clouds`, "
            "which has a map of settings for each cloud."
        ) from None
    except (sdk_errors.SDKException, keystone_errors.ClientException, OSError) as error:
        raise InputError(f"The credentials are unusable: {error}\n{_HOW_TO_CONNECT}") from None
