"""Keystone, Glance, Placement, Neutron, Nova and Heat, on MariaDB and RabbitMQ."""

import socket
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial

import openstack
import requests

from tests.cloud import contents, settings
from tests.cloud.certificates import write_certificates
from tests.cloud.processes import Processes
from tests.cloud.settings import HOST, PASSWORD, PORTS, REGION, URLS

RABBITMQ = "/usr/lib/rabbitmq/bin/rabbitmq-server"
"""The one on the path is a wrapper, which changes user and writes under /var."""


class ControlPlane:
    def __init__(self, directory):
        self.directory, self.cacert = directory, str(directory / "ca.pem")
        self.processes = Processes(directory, settings.environment(directory))

    def start(self):
        write_certificates(self.directory)
        settings.write_configuration(self.directory)
        _together(self._mariadb, self._rabbitmq)
        _together(self._keystone, self._glance, self._placement, self._neutron, self._nova)
        _together(self._compute_host, self._heat)
        contents.furnish(self.admin, self.connect("member"))

    def stop(self):
        self.processes.kill_all()

    def start_engine(self, **options):
        """``options`` overrule heat.conf, until the next start."""
        lines = ["[DEFAULT]", *(f"{name} = {value}" for name, value in options.items())]
        (self.directory / "heat/engine.conf").write_text("\n".join(lines))
        files = (f"--config-file=heat/{name}.conf" for name in ("heat", "engine"))
        self.processes.start("heat-engine", "heat-engine", *files)

    def restart_engine(self, **options):
        self.processes.kill("heat-engine")
        self.start_engine(**options)

    def credentials(self, user, keystone="keystone"):
        """A clouds.yaml entry for a user, in the project of the same name."""
        auth = {"auth_url": f"{URLS[keystone]}/v3", "username": user, "password": PASSWORD}
        auth |= {"project_name": user, "user_domain_id": "default", "project_domain_id": "default"}
        return {"auth": auth, "region_name": REGION, "cacert": self.cacert}

    def connect(self, user, keystone="keystone"):
        entry = self.credentials(user, keystone)
        return openstack.connect(load_yaml_config=False, load_envvars=False, **entry)

    @cached_property
    def admin(self):
        return self.connect("admin")

    def query(self, statement):
        import pymysql  # only the cloud environment has it, and every run collects these tests

        connection = pymysql.connect(host=HOST, user="root", ssl_disabled=True)
        with connection, connection.cursor() as cursor:
            cursor.execute(statement)
            return cursor.fetchall()

    def _mariadb(self):
        options = ["--no-defaults", f"--datadir={self.directory}/mariadb"]
        options += ["--innodb-flush-log-at-trx-commit=0", "--innodb-file-per-table=0"]
        self.processes.run("mariadb", "mariadb-install-db", *options, "--skip-name-resolve")
        options += ["--user=root", "--skip-grant-tables", "--socket=socket"]
        options += [f"--bind-address={HOST}", "--max-connections=1000"]
        self.processes.start("mariadb", "mariadbd", *options)
        self.processes.wait_until("mariadb", partial(_listens, 3306))
        for name in settings.DATABASES:
            self.query(f"CREATE DATABASE {name} CHARACTER SET utf8")

    def _rabbitmq(self):
        self.processes.start("epmd", "epmd", "-address", HOST)  # Erlang would start it as a daemon
        self.processes.wait_until("epmd", partial(_listens, 4369))
        self.processes.start("rabbitmq", RABBITMQ)
        self.processes.wait_until("rabbitmq", partial(_listens, 5672))

    def _keystone(self):
        manage = self._manage("keystone-manage", "keystone/keystone.conf")
        manage("db_sync")
        for keys in ("fernet_setup", "credential_setup"):
            manage(keys, "--keystone-user=root", "--keystone-group=root")
        manage(
            "bootstrap",
            f"--bootstrap-password={PASSWORD}",
            f"--bootstrap-region-id={REGION}",
            *(f"--bootstrap-{each}-url={URLS['keystone']}/v3" for each in contents.INTERFACES),
        )
        self._serve("keystone", "keystone.wsgi.api", "--config-file=keystone/keystone.conf")
        self._serve("keystone-brief", "keystone.wsgi.api", "--config-file=keystone/brief.conf")
        contents.register(self.connect("admin"))

    def _glance(self):
        self._manage("glance-manage", "glance/glance-api.conf")("db", "sync")
        self._serve("glance", "glance.wsgi.api")

    def _placement(self):
        self._manage("placement-manage", "placement/placement.conf")("db", "sync")
        self._serve("placement", "placement.wsgi.api")

    def _neutron(self):
        self._manage("neutron-db-manage", "neutron/neutron.conf")("upgrade", "heads")
        self._serve("neutron", "neutron.wsgi.api")

    def _nova(self):
        manage = self._manage("nova-manage", "nova/nova.conf")
        manage("api_db", "sync")
        manage("cell_v2", "map_cell0")
        manage("db", "sync")
        manage("cell_v2", "create_cell")
        self._serve("nova", "nova.wsgi.osapi_compute")

    def _compute_host(self):
        """These processes need Keystone and Placement in order to start."""
        start = self.processes.start
        for name in ("nova-conductor", "nova-scheduler"):
            start(name, name, "--config-file=nova/nova.conf")
        start("nova-compute", "python", "-m", "bare_metal", "--config-file=nova/compute.conf")
        inventory = partial(self.query, "SELECT id FROM placement.inventories")
        self.processes.wait_until("nova-compute", inventory)
        self._manage("nova-manage", "nova/nova.conf")("cell_v2", "discover_hosts")

    def _heat(self):
        self._manage("heat-manage", "heat/heat.conf")("db_sync")
        self.start_engine()
        self._serve("heat", "heat.wsgi.api", "--config-file=heat/heat.conf")
        self._serve("heat-cfn", "heat.wsgi.cfn", "--config-file=heat/heat.conf")
        workers = partial(self.query, "SELECT id FROM heat.service")
        self.processes.wait_until("heat-engine", lambda: len(workers()) == 2)

    def _manage(self, program, configuration):
        return partial(self.processes.run, program, program, f"--config-file={configuration}")

    def _serve(self, name, module, *options):
        address = f"{HOST}:{PORTS[name]}"
        self.processes.start(name, "python", "-m", "serve", module, address, *options)
        self.processes.wait_until(name, partial(self._answers, URLS[name]))

    def _answers(self, url):
        try:
            return requests.get(url, verify=self.cacert, timeout=120).status_code < 500
        except requests.RequestException:
            return False


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def _together(*steps):
    with ThreadPoolExecutor(len(steps)) as pool:
        for result in [pool.submit(step) for step in steps]:
            result.result()
