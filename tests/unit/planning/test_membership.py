import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from overcloudctl.errors import InputError
from overcloudctl.planning.membership import MAX_MEMBERS, Membership


class Role:
    """What an operator expects of a role, written without a count or a skip list."""

    def __init__(self, size):
        self.members, self.retired = list(range(size)), set()

    def scale(self, size):
        del self.members[size:]
        index = max(self.members, default=-1)
        while len(self.members) < size:
            index += 1
            if index not in self.retired:
                self.members.append(index)

    def delete(self, victims):
        self.retired.update(victims)
        self.members = [index for index in self.members if index not in victims]

    def replace(self, victims):
        size = len(self.members)
        self.delete(victims)
        self.scale(size)


def random_step(dice, role, verb):
    """A new size, or some victims. It leaves at least one member."""
    if verb == "scale":
        return dice.choice([size for size in (2, 3, 4) if size != len(role.members)])
    most = max(len(role.members) - (verb == "delete"), 1)
    return dice.sample(role.members, k=dice.randint(1, min(most, 2)))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.integers(), st.lists(st.sampled_from(["scale", "delete", "replace"]), max_size=30))
def test_any_sequence_leaves_the_members_that_an_operator_expects(seed, verbs):
    role, dice, skipped = Role(3), random.Random(seed), frozenset()
    for verb in verbs:
        verb = verb if role.members else "scale"
        argument = random_step(dice, role, verb)
        live = Membership.observed(role.members, skipped)
        step = {"scale": live.resized, "delete": live.without, "replace": live.replacing}[verb]
        after = step(argument)
        getattr(role, verb)(argument)

        assert after.indexes == role.members
        sent = {int(i) for policy in after.removal_policies for i in policy["resource_list"]}
        assert sent == role.retired
        skipped = after.skipped


@pytest.mark.parametrize(
    ("members", "skipped", "leaving", "indexes"),
    [
        ([0, 2], [1], [], [0, 2]),
        ([0, 1, 2], [1], [], [0, 2]),  # Heat stored the skip list, and then failed
        ([0, 1, 2], [], [2], [0, 1]),
        ([], [0, 5], [], []),
    ],
)
def test_a_live_group_counts_only_the_members_that_stay(members, skipped, leaving, indexes):
    assert Membership.observed(members, skipped, leaving).indexes == indexes


def test_naming_a_member_that_is_already_skipped_costs_no_other():
    assert Membership.observed([0, 1, 2], [1]).without([1]).indexes == [0, 2]


@pytest.mark.parametrize("size", [-1, MAX_MEMBERS + 1])
def test_an_absurd_size_is_refused(size):
    with pytest.raises(InputError, match=f"not {size}"):
        Membership(1).resized(size)
