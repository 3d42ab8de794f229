"""Keystone: TLS, each way to log in, and tokens that run out."""

import pytest

from tests.cloud.settings import PASSWORD, URLS
from tests.driver import until

pytestmark = pytest.mark.slow


def with_token(credentials, token):
    auth = {name: value for name, value in credentials["auth"].items() if "project" in name}
    auth |= {"auth_url": credentials["auth"]["auth_url"], "token": token}
    return credentials | {"auth_type": "token", "auth": auth}


def outlive(plane, token):
    headers = {"X-Subject-Token": token}
    until(lambda: plane.admin.identity.head("/auth/tokens", headers=headers).status_code == 404)


@pytest.mark.parametrize("version", ["/v3", ""])
def test_an_unknown_authority_is_refused_until_os_cacert_names_it(deployed, plane, version):
    credentials = plane.credentials("member")
    credentials["auth"]["auth_url"] = URLS["keystone"] + version
    cacert = credentials.pop("cacert")
    deployed.use(credentials)
    assert "give --os-cacert" in deployed("plan", code=5).err
    assert deployed.plan("--os-cacert", cacert)["action"] == "none"


def test_a_wrong_password_is_exit_5_and_is_not_shown(operator):
    error = operator("deploy", "--os-password", "not-the-one", "--debug", code=5).err
    assert "The cloud rejected the credentials." in error
    assert "not-the-one" not in error


def test_options_beat_clouds_yaml(operator_for, deployed):
    admin = operator_for("admin")
    admin.stack = deployed.stack
    assert "There is no stack" in admin("status", code=2).err
    assert (
        deployed.status() in admin("status", "--os-username=member", "--os-project-name=member").out
    )


def test_credentials_without_a_project_are_told_so(operator, plane):
    credentials = plane.credentials("member")
    del credentials["auth"]["project_name"], credentials["auth"]["project_domain_id"]
    operator.use(credentials)
    assert "Do the credentials name a project?" in operator("status", code=5).err


def test_an_rc_files_variables_do_as_well_as_clouds_yaml(operator, deployed, plane):
    credentials = plane.credentials("member")
    operator.cloud, operator.stack = [], deployed.stack
    operator.environ |= {f"OS_{k.upper()}": value for k, value in credentials["auth"].items()}
    operator.environ["OS_CACERT"] = plane.cacert
    result = operator("status", "--debug")
    assert deployed.status() in result.out
    assert PASSWORD not in result.err


def test_an_application_credential_cannot_create_a_stack_and_is_told_why(operator, plane):
    account, credentials = operator.account, plane.credentials("member")
    made = account.identity.create_application_credential(account.current_user_id, operator.stack)
    auth = {"application_credential_id": made.id, "application_credential_secret": made.secret}
    auth["auth_url"] = credentials["auth"]["auth_url"]
    operator.use(credentials | {"auth_type": "v3applicationcredential", "auth": auth})
    error = operator.deploy_tiny(code=5).err
    assert "Create the stack with a user name and password." in error
    assert made.secret not in error
    assert not operator.has_stack()


def test_a_password_outlasts_its_tokens(deployed, plane, nodes):
    deployed.use(plane.credentials("member", "keystone-brief"))
    with nodes.silent():
        command = deployed.spawn("deploy")
        until(lambda: nodes.due() or command.poll() is not None)
        # This token is younger than the one that began the operation.
        outlive(plane, plane.connect("member", "keystone-brief").auth_token)
        assert command.poll() is None, command.communicate()
    out, err = command.communicate()
    assert (command.returncode, "UPDATE_COMPLETE" in out) == (0, True), err


def test_a_fixed_token_that_runs_out_is_exit_4_and_wait_gives_the_result(deployed, plane, nodes):
    credentials = plane.credentials("member")
    with nodes.silent():
        deployed("deploy", "--no-wait")
        deployed.use(with_token(credentials, plane.connect("member", "keystone-brief").auth_token))
        error = deployed("wait", "--timeout", 2, code=4).err
    assert "The cloud rejected the credentials." in error
    assert (
        f"To re-attach: overcloudctl wait --os-cloud undercloud --stack {deployed.stack}" in error
    )
    deployed.use(credentials)
    assert "UPDATE_COMPLETE" in deployed("wait").out
