#!/bin/sh
# A node's package update. Heat's script hook reports this script's exit status and output.
set -eu

if command -v dnf >/dev/null; then
    dnf -y upgrade
else
    export DEBIAN_FRONTEND=noninteractive
    apt-get update
    apt-get -y -o Dpkg::Options::=--force-confold dist-upgrade
fi
