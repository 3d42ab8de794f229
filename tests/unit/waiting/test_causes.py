"""Which resources are blamed for a timeout, or for a nested stack that is missing."""

from datetime import UTC, datetime

import pytest

from overcloudctl.model.stack import Resource, Stack, Status
from overcloudctl.planning.root_causes import has_lost_its_stack, root_causes

STATES = {
    "done": ("UPDATE_COMPLETE", "state changed"),
    "running": ("UPDATE_IN_PROGRESS", "state changed"),
    "cancelled": ("UPDATE_FAILED", "resources[0]: Stack UPDATE cancelled"),
    "aborted": ("UPDATE_FAILED", "UPDATE aborted (user triggered cancel)"),
    "late": ("UPDATE_FAILED", 'UPDATE aborted (Task update from Thing "x" Timed out)'),
    "broken": ("UPDATE_FAILED", "Connection timed out"),
}


def causes(reason, states):
    """A path is a nested stack unless it ends in Step."""
    rows = [
        Resource(
            tuple(path.split("/")),
            "Thing",
            Status(STATES[state][0]),
            STATES[state][1],
            nested=None if path.endswith("Step") else "address",
        )
        for path, state in (word.split("=") for word in states.split())
    ]
    stack = Stack("cloud", "id", Status("UPDATE_FAILED"), reason, (), datetime.now(UTC))
    return ["/".join(each.path) for each in root_causes(stack, {row.path: row for row in rows})]


@pytest.mark.parametrize("reason", ["Timed out", "Update timed out"])
@pytest.mark.parametrize(
    ("states", "blamed"),
    [
        ("A=late A/0=running A/0/Step=running A/1=done", ["A/0/Step"]),
        ("A=running A/0=running A/0/Step=running", ["A/0/Step"]),
        ("A=late A/0=cancelled A/0/Step=aborted", ["A/0/Step"]),
        ("A=late A/0=late A/0/Step=late", ["A/0/Step"]),
        # Node 1 is only held at a hook.
        ("A=late A/0=running A/0/Step=running A/1=running A/1/Step=done", ["A/0/Step"]),
        ("A=late A/0=cancelled A/0/Step=aborted A/1=late A/1/Step=done", ["A/0/Step"]),
        ("A=late A/0=done A/1=running A/1/Step=done", ["A/1"]),
        # An earlier operation left B cancelled.
        ("A=late A/0=running A/0/Step=running B=cancelled B/Step=aborted", ["A/0/Step"]),
        ("A=late A/Step=running B=broken B/Step=broken", ["A/Step", "B/Step"]),
    ],
)
def test_a_timeout_is_blamed_on_what_was_still_working(reason, states, blamed):
    assert causes(reason, states) == blamed


def test_another_services_timeout_blames_nothing_else():
    states = "A=broken A/Step=broken B=running B/Step=running"
    assert causes("Resource UPDATE failed: Connection timed out", states) == ["A/Step"]


@pytest.mark.parametrize(
    ("reason", "nested", "lost"),
    [
        ("The Stack (oc-Compute-x) could not be found.", "oc-Compute-x/id", True),
        # Marking any of these unhealthy would replace something that still exists.
        ("The Stack (oc-Compute-x-0-y) could not be found.", "oc-Compute-x/id", False),
        ("The Stack (oc-Compute-x) could not be found.", "oc-Compute-x-0-y/id", False),
        ("The Stack (oc-Compute-x) could not be found.", None, False),
        ("The Flavor (oc-Compute-x) could not be found.", "oc-Compute-x/id", False),
    ],
)
def test_a_resource_has_lost_only_its_own_nested_stack(reason, nested, lost):
    reason = f"EntityNotFound: resources.Compute: {reason}"
    row = Resource(("Compute",), "Thing", Status("UPDATE_FAILED"), reason, nested=nested)
    assert has_lost_its_stack(row) is lost
