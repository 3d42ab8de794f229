import stat

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from overcloudctl.errors import InputError
from overcloudctl.model.definition import Definition, Environment
from overcloudctl.model.secrets import Redactor, Secrets
from overcloudctl.state.secrets import SecretStore

values = st.dictionaries(st.sampled_from("ABC"), st.text(max_size=2), max_size=3)
stores = st.builds(
    lambda key, generated, imported, sent: Secrets((key,), generated, imported).remembering(sent),
    st.sampled_from(["k1", "k2"]),
    values,
    values,
    values,
)


@settings(derandomize=True, deadline=None)
@given(stores, stores)
def test_joining_two_stores_loses_no_value_and_no_key(ours, theirs):
    joined = ours.joined(theirs)
    for store in (ours, theirs):
        for name in store.names:
            for value in store.candidates(name):
                assert value in joined.candidates(name)
                assert joined.matches(name, value, [store.digest(name, value)])


def test_a_digest_means_nothing_without_its_key():
    ours, theirs = Secrets(("ours",)), Secrets(("theirs",))
    digests = [ours.digest("Password", "right")]
    assert ours.matches("Password", "right", digests) is True
    assert ours.matches("Password", "wrong", digests) is False
    assert ours.matches("Token", "right", digests) is False
    assert theirs.matches("Password", "right", digests) is None


def test_the_store_is_private_and_a_damaged_one_is_never_overwritten(tmp_path):
    store = SecretStore(tmp_path / "stack")
    store.change(lambda secrets: secrets.remembering({"Password": "kept"}))
    assert SecretStore(tmp_path / "stack").load().candidates("Password") == ["kept"]
    assert stat.S_IMODE(store.path.stat().st_mode) == 0o600
    assert stat.S_IMODE(store.path.parent.stat().st_mode) == 0o700

    damaged = store.path.read_text()[:-9]
    store.path.write_text(damaged)
    with pytest.raises(InputError, match="or it is damaged"):
        store.change(lambda secrets: secrets)
    assert store.path.read_text() == damaged


@pytest.mark.parametrize(
    ("secret", "text", "expected"),
    [
        ("hunter22", "mysql://root:hunter22@db", "mysql://root:******@db"),
        ('quo"te\\d', 'got "quo\\"te\\\\d"', 'got "******"'),
        ({"key": "first-line\nsecond-line"}, "near second-line.", "near ******."),
        ("unset", "it is unset", "it is unset"),
    ],
)
def test_redaction(secret, text, expected):
    redactor = Redactor()
    redactor.learn([secret])
    assert redactor(text) == expected


@pytest.mark.parametrize(
    ("name", "secret"),
    [
        ("Marked", True),
        ("NovaPassword", True),
        ("KeystoneCredential0", True),
        ("mysql::root_password", True),
        ("KeyName", False),
        ("KeystoneRegion", False),
    ],
)
def test_what_counts_as_a_secret(name, secret):
    root = {"parameters": {"Marked": {"type": "string", "hidden": True}}}
    assert Definition(root, {}, {}, Environment()).is_secret(name) is secret
