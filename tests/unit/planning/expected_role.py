"""A model of a role's members, to hold both our arithmetic and Heat against."""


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
