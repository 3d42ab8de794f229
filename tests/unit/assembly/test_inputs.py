from pathlib import Path

import pytest

from overcloudctl.assembly import assemble, bundled_set, choose_inputs, dropped_environments
from overcloudctl.errors import InputError
from overcloudctl.model.bundle import InputOptions, Inputs


def choose(previous=None, **options):
    paths = {k: tuple(map(Path, v)) if isinstance(v, list) else Path(v) for k, v in options.items()}
    return choose_inputs(InputOptions(**paths), previous)


def names(inputs):
    return [path.name for path in inputs.environments]


def test_order_is_home_directories_variable_answers_then_flags(site, monkeypatch, caplog):
    home = Path.home() / ".tripleo/environments/home.yaml"
    files = [
        home,
        "d/b.yaml",
        "d/a.yaml",
        "d/x.yml",
        "d/sub/y.yaml",
        "v/v.yaml",
        "in.yaml",
        "e.yaml",
    ]
    site.write(dict.fromkeys(files, "") | {"ans.yaml": "templates: set\nenvironments: [in.yaml]"})
    monkeypatch.setenv("TRIPLEO_ENVIRONMENT_DIRECTORY", "v")
    inputs = choose(
        answers_file="ans.yaml", environment_directories=["d"], environment_files=["e.yaml"]
    )
    assert names(inputs) == ["home.yaml", "a.yaml", "b.yaml", "v.yaml", "in.yaml", "e.yaml"]
    assert inputs.templates == Path.cwd() / "set"
    assert caplog.messages == ["d/x.yml is skipped: only *.yaml is read."]


def test_a_file_in_the_set_is_remembered_by_its_name_there(site):
    site.write({"set/roles_data.yaml": "- name: A", "set/environments/net.j2.yaml": ""})
    Path("link").symlink_to("set")
    spellings = ["environments/net.yaml", "set/environments/net.yaml", "link/environments/net.yaml"]
    inputs = choose(templates="set", environment_files=spellings)
    assert inputs.environments == (Path("environments/net.yaml"),) * 3


def test_answers_fall_back_to_their_own_directory(site):
    site.write(
        {"s/ans.yaml": "templates: ../set\nenvironments:\n- my site.yaml\n-", "s/my site.yaml": ""}
    )
    inputs = choose(answers_file="s/ans.yaml")
    assert inputs == Inputs(Path.cwd() / "set", environments=(Path.cwd() / "s/my site.yaml",))


def test_the_bundled_set_is_never_remembered_by_path(site):
    assert choose() == choose(templates=bundled_set()) == Inputs()


def test_a_root_template_alone_makes_its_directory_the_set(site):
    inputs = choose(template_file="set/nodes/compute.yaml")
    assert inputs == Inputs(Path.cwd() / "set/nodes", Path("compute.yaml"))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ["a.yaml", "b.yaml"]),
        ({"drop_environments": ["a.yaml"]}, ["b.yaml"]),
        ({"environment_files": ["b.yaml"]}, ["b.yaml"]),
        ({"templates": "set"}, []),
    ],
)
def test_an_existing_stack_keeps_what_is_not_given(site, options, expected):
    site.write({"a.yaml": "", "b.yaml": "", "roles.yaml": "- name: A"})
    previous = choose(
        templates="set", environment_files=["a.yaml", "b.yaml"], roles_file="roles.yaml"
    )
    inputs = choose(previous, **options)
    assert names(inputs) == expected
    assert (inputs.templates, inputs.roles_file) == (previous.templates, previous.roles_file)


def test_a_deleted_file_can_be_dropped_and_is_an_error_until_then(site):
    previous = Inputs(Path.cwd() / "set", environments=(Path.cwd() / "gone.yaml",))
    with pytest.raises(InputError, match=r"gone.yaml does not exist.*--drop-environment"):
        assemble(choose(previous))
    options = InputOptions(drop_environments=(Path("gone.yaml"),))
    assert dropped_environments(options, previous) == {Path.cwd() / "gone.yaml"}
    with pytest.raises(InputError, match=r"other.yaml is not an .*\n  gone.yaml"):
        choose(previous, drop_environments=["other.yaml"])


def test_every_missing_input_is_named_at_once(site):
    site.write({"net.j2.yaml": "", "storage.yaml": ""})
    with pytest.raises(InputError) as caught:
        choose(
            templates="set",
            environment_directories=["nowhere", "."],
            environment_files=["net.j2.yaml", "storgae.yaml", "set", "https://example.test/e.yaml"],
        )
    assert str(caught.value).splitlines() == [
        "The environment directory 'nowhere' is not a directory that can be read.",
        "The environment directory '.' is one that TripleO ignores. Leave it out, or give its "
        "full path to use it.",
        "net.j2.yaml is a Jinja source. Give the name that it renders to, net.yaml.",
        "storgae.yaml does not exist. Did you mean storage.yaml?",
        "set is a directory, not a file.",
        "An input file cannot be a URL. Download it first.",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("templates: set\nenviroments: []", "ans.yaml:2: .* Did you mean environments?"),
        ("templates: set\nenvironments: a.yaml", "ans.yaml:2: environments must be a list"),
        ("templates: set\nenvironments:\n- a.yaml", "ans.yaml:3: a.yaml does not exist"),
        ("templates: nowhere", "ans.yaml:1: The template set nowhere is not a directory"),
        ("- a.yaml", "ans.yaml: An answers file is a map"),
    ],
)
def test_mistakes_in_an_answers_file(site, text, message):
    site.write({"ans.yaml": text})
    with pytest.raises(InputError, match=message):
        choose(answers_file="ans.yaml")
