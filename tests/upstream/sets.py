"""The releases of tripleo-heat-templates that we test against, fetched once into a cache."""

import os
import re
import tempfile
from pathlib import Path

import platformdirs
from filelock import FileLock

PROJECT = "tripleo-heat-templates"
SHA256 = {
    "0.8.6": "63872568c3b5c379fbdc4ae9fe0459ea1ecd1a552ac56540e90823c697afeaea",  # Kilo
    "2.2.0": "e8512ada6b562e641b910534408d68afca1e554626698e7fc96e74eaf603edcd",  # Mitaka
    "5.3.13": "f052c4accb235e2b9b72c9fba7e96bdf19a44db4b1a5f401709e14aa6066da51",  # Newton
    "8.4.1": "9c4800e6e0d9cdaa95c90e4f5db7612960ef267eba88804df117fc651d98f5d9",  # Queens
    "11.6.0": "c70061e2388fe28ed591a07651452b674f88eeb797acaf7f50b8dc41b2916ba2",  # Train
}
VERSIONS = tuple(SHA256)
REGISTRY = "overcloud-resource-registry-puppet.yaml"

# Found on import, because tests give each command a home directory of its own.
CACHE = platformdirs.user_cache_path("overcloudctl-tests")


def upstream_set(version):
    """The directory of an unmodified release. It is shared between runs: never write into it."""
    directory = CACHE / f"{PROJECT}-{version}"
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / "lock"):
        if not directory.exists():
            with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
                _download(version, Path(scratch, "set")).rename(directory)
    return directory


def container_images(operator, *inputs):
    """An environment that names each image which ``validate`` asks for. It asks for no more."""
    problems = operator("validate", *inputs, code=2).err.splitlines()
    found = [re.search(r": (\w+Image) is required", problem) for problem in problems]
    assert all(found), problems
    images = {each[1]: f"registry.example/{each[1].lower()}" for each in found}
    return operator.write("images.yaml", {"parameter_defaults": images})


def _download(version, directory):
    # The templates are in the source distributions only, whose setup.py pip can no longer run.
    from unearth import PackageFinder

    index = os.environ.get("PIP_INDEX_URL")
    finder = PackageFinder(index_urls=[index] if index else [], no_binary=[PROJECT])
    package = finder.find_best_match(f"{PROJECT}=={version}").best
    if package is None:
        raise LookupError(f"The package index offers no source of {PROJECT} {version}")
    return finder.download_and_unpack(package.link, directory, hashes={"sha256": [SHA256[version]]})
