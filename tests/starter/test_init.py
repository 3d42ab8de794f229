"""``init`` gives the user a set of their own."""

import pytest

from overcloudctl.assembly import bundled_set
from tests.driver import contents


def test_it_copies_the_whole_set(operator):
    operator("init", "mine")
    copy = contents(operator.cwd / "mine")
    added = {name for name, _ in copy.items() - contents(bundled_set()).items()}
    assert added == {"answers.yaml", "site.yaml"}
    assert len(copy) == len(contents(bundled_set())) + 2


@pytest.mark.parametrize("name", ["mine", "a: b/#é {c}"])
def test_the_answers_file_names_the_copy_and_its_settings(operator, name):
    answers = ("--answers-file", f"{name}/answers.yaml")
    operator("init", name)
    operator.write("site.yaml", "a file of the same name in the working directory")
    operator("validate", *answers)

    operator.write(f"{name}/site.yaml", {"parameter_defaults": {"ExtraCount": -1}})
    with (operator.cwd / name / "roles_data.yaml").open("a") as roles:
        roles.write("- name: Extra\n")
    assert "site.yaml:2: ExtraCount must be" in operator("validate", *answers, code=2).err


def test_it_fills_a_directory_with_only_hidden_entries(operator):
    operator.write(".git/HEAD", "ref")
    operator("init", ".")
    assert (operator.cwd / "overcloud.j2.yaml").is_file()


@pytest.mark.parametrize(
    ("target", "message"), [("mine", "not empty"), ("mine/roles_data.yaml", "Not a directory")]
)
def test_it_overwrites_nothing(operator, target, message):
    operator.write("mine/roles_data.yaml", "edited")
    assert message in operator("init", target, code=2).err
    assert list(contents(operator.cwd).values()) == [b"edited"]
