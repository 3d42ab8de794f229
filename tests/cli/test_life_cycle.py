"""The main job, on the bundled set: deploy, scale out, harvest, deploy again, delete."""


def test_deploy_scale_out_harvest_deploy_again_and_delete(operator):
    def deploy_identifier():
        return operator("status", "-f", "json").json["deploy_identifier"]

    first = operator("deploy")
    assert "CREATE_COMPLETE" in first.out
    assert operator.environment()["parameter_defaults"]["StackAction"] == "CREATE"
    ids, identifier = operator.server_ids(), deploy_identifier()
    assert list(ids) == [f"{operator.stack}-controller-0", f"{operator.stack}-compute-0"]

    operator("scale", "Compute=3")
    scaled = operator.server_ids()
    assert len(scaled) == 4
    assert ids.items() <= scaled.items()
    assert deploy_identifier() == identifier
    assert [line.split()[-1] for line in operator("hosts").out.splitlines()] == list(scaled)

    operator("deploy")
    assert operator.server_ids() == scaled
    assert deploy_identifier() != identifier
    sent = operator.environment()["parameter_defaults"]
    assert (sent["StackAction"], sent["UpdateIdentifier"]) == ("UPDATE", "")

    operator("delete", "--yes")
    deleted = {each["server_id"] for each in operator.ledger() if each["event"] == "deleted"}
    assert deleted == set(scaled.values())
    assert f"no stack {operator.stack}" in operator("status", code=2).err
