"""Every change that the sandbox makes to the internals of Heat and its libraries, with its reason.

None of them touches a decision: what is created, updated, replaced or refused is Heat's own code.
They are written against Heat 27, which is why the extra holds to that version.
"""

from __future__ import annotations

import ast
import functools
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from typing import Any

import oslo_messaging
import requests
from heat.common import context
from heat.engine import (
    resource,
    resources,
    rsrc_defn,
    scheduler,
    service,
    service_software_config,
    stack,
    sync_point,
    template_files,
    worker,
)
from heat.engine.hot import functions
from heat.engine.resources import signal_responder
from heat.objects import stack as stack_object
from oslo_config import cfg
from oslo_db.sqlalchemy import engines
from oslo_messaging._drivers import impl_fake
from oslo_messaging.rpc.server import RPCServer
from sqlalchemy import Engine

from overcloudctl.sandbox.daemon.wakeups import Wakeups
from overcloudctl.sandbox.simulation import clients, identity, origin
from overcloudctl.sandbox.simulation.agent import Agent

Function = Callable[..., Any]
ConfigService = service_software_config.SoftwareConfigService


def apply(database: Engine, agent: Agent) -> None:
    _use_database(database)
    _deliver_messages_directly()
    _do_without_keystone()
    _do_without_other_services()
    _tell_the_simulation(agent)
    _take_turns()
    forget_finished_threads()
    _poll_promptly()
    _spare_repeated_work()


def _around(owner: Any, name: str) -> Callable[[Function], None]:
    """Replace ``owner.name`` with the decorated function, which gets the original first."""

    def install(replacement: Function) -> None:
        original = getattr(owner, name)

        @functools.wraps(original)
        def adjusted(*args: Any, **kwargs: Any) -> Any:
            return replacement(original, *args, **kwargs)

        is_bound = getattr(original, "__self__", None) is owner
        setattr(owner, name, staticmethod(adjusted) if is_bound else adjusted)

    return install


def _use_database(database: Engine) -> None:
    """oslo.db would open SQLite anew for each transaction, and has no setting against it."""
    engines.create_engine = lambda *_, **__: database


def _deliver_messages_directly() -> None:
    """The in-memory transport polls its queues every 50 ms, and Heat makes thousands of calls.

    A call now runs in the caller's thread, and a cast goes straight to a thread of its own. Both
    still pass through the serializer and the dispatcher.
    """
    servers: dict[str, Any] = {}
    # A resource keeps its thread while it waits for its nested stack, so with too few Heat hangs.
    # This one pool has the threads of all the workers that heat.conf asks for.
    cfg.CONF.register_opts(oslo_messaging.server._pool_opts)
    cfg.CONF.set_default("executor_thread_pool_size", 2500)
    workers = cfg.CONF.num_engine_workers or 4
    pool = ThreadPoolExecutor(max_workers=workers * cfg.CONF.executor_thread_pool_size)

    @_around(RPCServer, "start")
    def register(start: Function, server: Any) -> None:
        start(server)
        servers[server._target.topic] = server

    def send(
        _: Any, target: Any, ctxt: Any, message: Any, wait_for_reply: bool = False, *__: Any
    ) -> Any:
        server = servers[target.topic]
        if target.server not in (None, server._target.server):  # the engine before a restart
            if wait_for_reply:
                raise oslo_messaging.MessagingTimeout(f"{target.server} is gone")
            return None
        replies: list[tuple[Any, BaseException | None]] = []
        mailbox = SimpleNamespace(put=replies.append)
        incoming = [impl_fake.FakeIncomingMessage(ctxt, message, mailbox, lambda: None)]
        if not wait_for_reply:
            pool.submit(server._process_incoming, incoming)
            return None
        server._process_incoming(incoming)
        reply, failure = replies.pop()
        if failure:
            raise failure
        return reply

    impl_fake.FakeDriver._send = send
    impl_fake.FakeDriver.send_notification = lambda *_, **__: None
    impl_fake.FakeListener.poll = lambda *_, **__: threading.Event().wait()


def _do_without_keystone() -> None:
    """A stack's stored credentials are exchanged for roles whenever a resource is signalled."""

    def load(stored: Any) -> None:
        stored._keystone_loaded = True
        stored.roles = list(identity.ROLES)

    context.StoredContext._load_keystone_data = load


def _do_without_other_services() -> None:
    # There is no catalog to ask. A type that is not simulated is refused at validation.
    resource.Resource.is_service_available = classmethod(lambda cls, _: clients.offers(cls))
    # With POLL_TEMP_URL, Heat uploads a node's metadata to Swift without going through a client.
    service_software_config.requests = SimpleNamespace(
        put=lambda *_, **__: SimpleNamespace(raise_for_status=lambda: None),
        RequestException=requests.RequestException,
    )
    # A handle on Swift or Zaqar does not name itself in what a node is given, so no node can
    # signal it. It answers when polled, as Heat's own NO_SIGNAL handle does.
    responder = signal_responder.SignalResponder
    responder._service_swift_signal = responder._service_zaqar_signal = lambda self: self.signal({})
    # Queens and later hand a few deployment steps to Mistral.
    workflows = ("OS::Mistral::Workflow", "OS::Mistral::ExternalResource")
    resources.global_env().load({"resource_registry": dict.fromkeys(workflows, "OS::Heat::None")})

    # Heat shows a deployment or a config by calling its own API, and we allow it no connection.
    @_around(resource.Resource, "_show_resource")
    def show(show_resource: Function, shown: Any) -> Any:
        if shown.entity not in ("software_configs", "software_deployments"):
            return show_resource(shown)
        ask = getattr(shown.rpc_client(), f"show_{shown.entity.removesuffix('s')}")
        return ask(shown.context, shown.resource_id)


def _tell_the_simulation(agent: Agent) -> None:
    # The ledger names stacks, which Heat never mentions to Nova or Neutron.
    @_around(resource.Resource, "action_handler_task")
    def name_the_resource(task: Function, acting: Any, *args: Any, **kwargs: Any) -> Iterator[Any]:
        with origin.acting(acting):
            yield from task(acting, *args, **kwargs)

    # A real node polls for its deployments. These are told, which spares the polling.
    def notify(store: Function, configs: Any, cnxt: Any, *args: Any, **kwargs: Any) -> Any:
        deployment = store(configs, cnxt, *args, **kwargs)
        if kwargs.get("config_id"):  # An update without a config only records a result.
            # Heat's reply to an update still names the config that the deployment had before.
            agent.receive(cnxt, {**deployment, "config_id": kwargs["config_id"]})
        return deployment

    _around(ConfigService, "create_software_deployment")(notify)
    _around(ConfigService, "update_software_deployment")(notify)


def _take_turns() -> None:
    def one_at_a_time(owner: Any, name: str) -> None:
        lock = threading.RLock()

        @_around(owner, name)
        def locked(original: Function, *args: Any, **kwargs: Any) -> Any:
            with lock:
                return original(*args, **kwargs)

    # Heat shares one yaql parser, which is not thread-safe: "unexpected end of statement".
    one_at_a_time(functions.Yaql, "_parse")
    # Heat decodes its sync points with this. In some releases of Python 3.11, two threads inside
    # it at once can raise SystemError, at a place where Heat then leaves the stack IN_PROGRESS.
    one_at_a_time(ast, "parse")
    # These two are safe, but settle a conflict by sleeping for a random, growing time.
    one_at_a_time(sync_point, "update_sync_point")
    one_at_a_time(ConfigService, "_push_metadata_software_deployments")


def forget_finished_threads() -> None:
    """Heat keeps every thread that it has started for a stack, and refuses to start the 1,001st.

    Each event takes one, so after a few updates a stack hangs: "Maximum number of threads reached".
    """

    @_around(service.ThreadGroup, "add_thread")
    def make_room(add_thread: Function, group: Any, *args: Any, **kwargs: Any) -> Any:
        with group._lock:
            group.threads[:] = [thread for thread in group.threads if thread.is_alive()]
        return add_thread(group, *args, **kwargs)


def _poll_promptly() -> None:
    """Heat sleeps a second between any two looks at a resource, at every level of nesting.

    A parent is now woken when its nested stack ends. Other waits start short and grow to Heat's
    second, so that an operation which is paused for long costs little.
    """
    wakeups = Wakeups()

    @_around(stack_object.Stack, "get_status")
    def watch(get_status: Function, cnxt: Any, stack_id: str) -> Any:
        change = wakeups.next_change(stack_id)
        state = get_status(cnxt, stack_id)
        wakeups.expect(change if state[1] == "IN_PROGRESS" else None)
        return state

    def announce(persist: Function, changed: Any, *args: Any, **kwargs: Any) -> Any:
        try:
            return persist(changed, *args, **kwargs)
        finally:
            wakeups.announce(changed.id)

    _around(stack.Stack, "state_set")(announce)
    _around(stack.Stack, "purge_db")(announce)

    def sleep(runner: Any, wait_time: float | None) -> None:
        if wait_time and not wakeups.wait(wait_time):
            runner.pause = min(wait_time, getattr(runner, "pause", 0.01) * 1.3)
            time.sleep(runner.pause)

    scheduler.TaskRunner._sleep = sleep
    # With that replaced, this governs one more sleep: a second after starting each leaf resource.
    scheduler.ENABLE_SLEEP = False

    # Deleting a busy stack looks at its workers every five seconds. The patience stays the same.
    @_around(worker, "_wait_for_cancellation")
    def look_more_often(wait_for_cancellation: Function, busy: Any) -> bool:
        return any(wait_for_cancellation(busy, wait=0.1) for _ in range(50))


def _spare_repeated_work() -> None:
    """Heat loads the whole stack afresh for each resource that it looks at."""
    # Each definition is deep-copied to compute its hash. Equality never depends on the hash.
    rsrc_defn._hash_data = lambda _: 0

    # Each key of a sync point is compiled as Python source whenever the sync point is read.
    sync_point._str_unpack_tuple = functools.lru_cache(4096)(sync_point._str_unpack_tuple)

    # Each event is handed to the stack's event sinks in a new thread, even if it has none.
    @_around(stack.Stack, "dispatch_event")
    def dispatch_if_wanted(dispatch: Function, source: Any, event: Any) -> None:
        # A nested stack that is being cancelled is loaded with no threads, and no environment.
        if source.thread_group_mgr and source.env.get_event_sinks():
            dispatch(source, event)

    # A request's files are cached only while in use, and so are read and decoded over and over.
    recent: deque[Any] = deque(maxlen=8)

    @_around(template_files.TemplateFiles, "_refresh")
    def keep(refresh: Function, files: Any) -> None:
        refresh(files)
        recent.append(files.files)
