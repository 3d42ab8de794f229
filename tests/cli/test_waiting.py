"""Waiting gives the true result, whatever happens to the connection, the stack or the command."""

import itertools
import json
import re
import shlex
import signal
from functools import partial

import pytest

from tests.driver import HOOKED, until
from tests.proxy import Proxy, Reply, Reset, Rewrite, Stall, Truncate, reads, writes


@pytest.fixture(scope="module")
def stack(new_operator):
    """No nodes, and a hook: each deploy lasts exactly until the test lets it go on."""
    operator = new_operator()
    operator.deploy_tiny("--count", "Compute=0")
    operator.write("hook.yaml", HOOKED)
    yield operator
    operator.heat.stacks.delete(operator.stack)


@pytest.fixture
def held(stack):
    yield stack
    if "PROGRESS" in stack.status():
        stack.release()
        stack.settle()


def begin(operator):
    """Start a deploy, and leave it paused."""
    before = operator.pauses()
    result = operator("deploy", "-e", "hook.yaml", "--no-wait")
    until(lambda: operator.pauses() > before)
    return result


def when_paused(operator, proxy, action):
    """Run ``action`` once, in the middle of the wait of a deploy that is yet to be typed."""
    before = operator.pauses()

    def act(request):
        until(lambda: operator.pauses() > before)
        action()

    proxy.inject(act, to=following_events)


def following_events(request):
    return "/events?" in request.path and "nested_depth" in request.path


def results(operator):
    return [row["result"] for row in operator("history", "-f", "json").json]


def test_errors_resets_and_stalls_during_the_wait_do_not_change_the_result(held):
    statuses = (429, 500, 502, 503, 504, 200)
    faults = [*map(Reply, statuses), Reset(), Truncate(), Stall()]
    with Proxy(held, api_timeout=5) as proxy:

        def storm():
            for fault in faults:
                proxy.inject(fault, to=reads)
            held.release()

        when_paused(held, proxy, storm)
        result = held("deploy", "-e", "hook.yaml")

    assert [fault for _, fault in proxy.faulted] == faults
    assert "UPDATE_COMPLETE" in result.out
    assert result.err.count("Still trying") == 1
    assert len(proxy.writes) == 1


def test_an_expired_token_is_renewed(held):
    with Proxy(held, keystone=True) as proxy:
        when_paused(held, proxy, lambda: (proxy.expire_tokens(), held.release()))
        held("deploy", "-e", "hook.yaml")
    assert len(proxy.tokens) == 2


def test_a_fixed_token_that_expires_leaves_the_outcome_unknown(held):
    with Proxy(held) as proxy:
        when_paused(held, proxy, proxy.expire_tokens)
        result = held("deploy", "-e", "hook.yaml", code=4)
    assert "rejected the credentials" in result.err
    assert f"overcloudctl wait --os-cloud proxy --stack {held.stack}" in result.err

    held.release()
    assert "UPDATE_COMPLETE" in held("wait").out


def test_an_error_after_the_write_never_claims_that_nothing_was_changed(held):
    error = json.dumps({"error": {"type": "Invalid", "message": "Not today"}})
    with Proxy(held) as proxy:
        when_paused(held, proxy, lambda: proxy.inject(Reply(400, error)))
        assert "Not today" in held("deploy", "-e", "hook.yaml", code=4).err


def test_old_events_that_heat_replays_neither_show_nor_end_the_wait(held):
    """Heat ignores a marker that it has purged, as it does one that it never had."""
    polls, before = itertools.count(), held.pauses()

    def purge(request):
        if next(polls) == 2:
            until(lambda: held.pauses() > before)
            held.release()
        return Rewrite(re.sub(r"marker=[\w-]+", "marker=purged", request.path))

    with Proxy(held) as proxy:
        proxy.inject(purge, to=following_events, times=None)
        result = held("deploy", "-e", "hook.yaml")

    assert next(polls) > 2
    assert held.status() == "UPDATE_COMPLETE"
    assert result.err.count("is paused at") <= 1
    assert "CREATE" not in result.err


def test_a_busy_stack_is_refused_and_a_pause_is_reported_with_its_remedy(held):
    assert "overcloudctl wait" in begin(held).err
    with Proxy(held) as proxy:
        for words in (["deploy"], ["scale", "Compute=1"], ["update"], ["delete", "--yes"]):
            assert "is busy" in held(*words, code=3).err
    assert proxy.writes == []

    result = held("wait", "--timeout", "0.02", code=4)
    assert "Prelude is paused at a pre-update hook" in result.err
    assert "Gave up waiting" in result.err
    assert results(held)[-1] == "UPDATE_IN_PROGRESS"

    owner, resource, data = shlex.split(re.search(r"resource signal (.*)", result.err)[1])
    held.heat.resources.signal(owner, resource, json.loads(data.removeprefix("--data=")))
    assert "UPDATE_COMPLETE" in held("wait").out
    assert "is paused" not in held("wait").err


def test_a_stalled_read_does_not_outlast_the_deadline(held):
    begin(held)
    with Proxy(held) as proxy:
        proxy.inject(Stall(), to=following_events, times=None)
        assert "Gave up waiting" in held("wait", "--timeout", "0.02", code=4).err
    assert len(proxy.faulted) == 1


@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_leaves_heat_working_and_says_how_to_reattach(held, new_operator, number, code):
    # A run that a shell has put in the background ignores SIGINT, and so would its children.
    heed = partial(signal.signal, number, signal.SIG_DFL)
    with held.spawn("deploy", "-e", "hook.yaml", preexec_fn=heed) as process:
        assert any("is paused" in line for line in process.stderr)
        process.send_signal(number)
        rest = process.stderr.read()
    assert process.returncode == code
    assert "goes on in Heat" in rest
    assert f"overcloudctl wait --sandbox --stack {held.stack}" in rest
    assert held.status() == "UPDATE_IN_PROGRESS"

    held.release()
    assert "UPDATE_COMPLETE" in new_operator(held.stack)("wait").out


@pytest.mark.parametrize("fault", [Reset(delivered=True), Reply(504, delivered=True), Reset()])
def test_an_update_takes_effect_once_though_it_or_its_reply_is_lost(operator, fault):
    operator.deploy_tiny("--count", "Compute=0")
    with Proxy(operator) as proxy:
        proxy.inject(fault, to=writes)
        result = operator("deploy")
    assert "Checking whether Heat got the request" in result.err
    assert len(proxy.writes) == (1 if fault.delivered else 2)
    assert operator.operations() == 2
    assert results(operator) == ["CREATE_COMPLETE", "UPDATE_COMPLETE"]


@pytest.mark.parametrize("delivered", [True, False])
def test_a_create_and_a_delete_take_effect_once_though_they_are_lost(operator, delivered):
    with Proxy(operator) as proxy:
        proxy.inject(Reply(502, delivered=delivered), to=writes)
        operator.deploy_tiny("--count", "Compute=0")
        assert operator.operations() == 1
        proxy.inject(Reset(delivered), to=writes)
        assert "DELETE_COMPLETE" in operator("delete", "--yes").out
    assert len(proxy.writes) == (2 if delivered else 4)


def test_a_write_that_heat_turns_down_changes_nothing_and_leaves_no_history(held):
    before = results(held)
    for status, code in ((400, 2), (409, 3), (403, 5)):
        error = json.dumps({"error": {"type": "Whatever", "message": "Not today"}})
        with Proxy(held) as proxy:
            proxy.inject(Reply(status, error), to=writes)
            assert "Not today" in held("deploy", code=code).err
        assert len(proxy.writes) == 1
    assert results(held) == before


def test_wait_does_not_take_the_last_success_for_a_write_that_never_arrived(held):
    with Proxy(held) as proxy:
        proxy.inject(lambda request: proxy.expire_tokens() or Reset(), to=writes)
        assert "outcome is unknown" in held("deploy", code=4).err
    assert "no sign of this machine's deploy" in held("wait", code=4).err
    assert results(held)[-1] == "lost"


@pytest.fixture
def own(operator):
    """For a test that abandons a pause, which leaves a worker at the hook until it is deleted."""
    operator.deploy_tiny("--count", "Compute=0")
    operator.write("hook.yaml", HOOKED)
    yield operator
    operator.heat.stacks.delete(operator.stack)


def supersede(operator):
    """Another client's PATCH, which keeps our tag, and succeeds."""
    unhooked = {"resource_registry": {"resources": {"Prelude": {"hooks": []}}}}
    operator.heat.stacks.update(operator.stack, existing=True, environment=unhooked)
    assert operator.settle() == "UPDATE_COMPLETE"


def test_another_clients_result_is_never_taken_for_ours(own):
    with Proxy(own) as proxy:
        when_paused(own, proxy, lambda: supersede(own))
        assert "superseded" in own("deploy", "-e", "hook.yaml", code=4).err
    assert results(own)[-1] == "superseded"


def test_wait_says_once_that_the_operation_left_to_heat_was_superseded(own):
    begin(own)
    began = own.heat.stacks.get(own.stack).updated_time
    until(lambda: supersede(own) or own.heat.stacks.get(own.stack).updated_time != began)
    assert "its outcome is unknown" in own("wait", code=4).err
    assert "UPDATE_COMPLETE" in own("wait").out


def test_a_rollback_is_a_failure(own):
    with Proxy(own) as proxy:
        when_paused(own, proxy, lambda: own.heat.actions.cancel_update(own.stack))
        assert "ended as ROLLBACK_COMPLETE" in own("deploy", "-e", "hook.yaml", code=1).err
    own("wait", code=1)


def test_cancel_stops_without_rollback_even_if_its_first_request_is_lost(own):
    assert "No operation is running" in own("cancel").err
    begin(own)
    with Proxy(own) as proxy:
        proxy.inject(Reset(), to=writes)
        own("cancel", "--no-wait")
    assert [request.json for request in proxy.writes] == 2 * [{"cancel_without_rollback": None}]
    assert own.settle() == "UPDATE_FAILED"
    assert "Stack UPDATE cancelled" in own("wait", code=1).err


def test_cancel_of_an_operation_that_has_just_ended_reports_its_result(held):
    def finish_first(request):
        held.release()
        held.settle()

    begin(held)
    with Proxy(held) as proxy:
        proxy.inject(finish_first, to=writes)
        assert "UPDATE_COMPLETE" in held("cancel").out


def test_history_knows_the_result_of_an_operation_that_nobody_waited_for(operator):
    operator.deploy_tiny("--no-wait")
    operator.settle()
    operator("delete", code=3)
    assert "DELETE" in operator("delete", "--yes", "--no-wait").out
    assert "DELETE_COMPLETE" in operator("wait").out

    created, deleted = operator("history", "-f", "json").json
    assert (created["command"], created["result"]) == ("deploy", "CREATE_COMPLETE")
    assert (deleted["command"], deleted["result"]) == ("delete", "DELETE_COMPLETE")
    assert created["seconds"] >= 0
    assert [entry["event"] for entry in operator.ledger()][-1] == "deleted"
    assert "There is no stack" in operator("status", code=2).err
