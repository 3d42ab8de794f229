"""Puts the parts together, and serves."""

from __future__ import annotations

import gc
import socket

import waitress
from heat.common import messaging
from heat.engine.service import EngineService
from heat.rpc.api import ENGINE_TOPIC
from oslo_config import cfg

from overcloudctl.sandbox.catalog import read_catalog
from overcloudctl.sandbox.daemon import adjustments, api, settings
from overcloudctl.sandbox.daemon.database import open_database
from overcloudctl.sandbox.layout import Access, Layout
from overcloudctl.sandbox.simulation import catalog
from overcloudctl.sandbox.simulation.agent import Agent
from overcloudctl.sandbox.simulation.clients import SimulatedClients
from overcloudctl.sandbox.simulation.network import Neutron
from overcloudctl.sandbox.simulation.world import World


def serve(layout: Layout, listener: socket.socket) -> None:
    access = Access.load(layout)
    settings.apply(access)
    catalog.LISTED.update(read_catalog(layout.user_settings))
    world = SimulatedClients.world = World(layout, access)
    Neutron(world).provide_ctlplane()
    agent = Agent(world)
    world.on_boot = agent.booted
    adjustments.apply(open_database(layout.heat_database), agent)
    messaging.setup("fake://")
    EngineService(cfg.CONF.host, ENGINE_TOPIC).start()
    application = api.application(access)
    # Heat makes objects at such a rate that the collector would take a large share of the time.
    gc.freeze()
    gc.set_threshold(50_000, 10, 10)
    gc.enable()
    waitress.serve(application, sockets=[listener], threads=16, ident="overcloudctl-sandbox")
