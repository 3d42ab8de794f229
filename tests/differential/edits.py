"""An edit is a function of a Site, with the changes that it is there to provoke."""

import pytest


class Edits(list):
    def __call__(self, *expected, quick=False):
        """Decorates an edit. With nothing ``expected``, it is a harmless one."""

        def add(edit):
            marks = () if quick else pytest.mark.slow
            self.append(pytest.param(edit, expected, id=edit.__name__, marks=marks))

        return add


def check(site, edit, expected):
    edit(site)
    foretold, happened = site.deploy()
    assert foretold == happened
    assert set(happened.values()) == set(expected), "the edit no longer does what it is here for"
