"""``python -m serve MODULE ADDRESS [OPTION...]`` serves an API over TLS."""

import importlib
import sys

from gunicorn.app.base import BaseApplication

module, address = sys.argv[1:3]
del sys.argv[1:3]  # several of the applications parse the command line when they are imported


class Server(BaseApplication):
    def load_config(self):
        settings = {
            "bind": address,
            "threads": 16,
            "timeout": 0,
            "keepalive": 600,
            "certfile": "server.pem",
            "control_socket_disable": True,
        }
        for name, value in settings.items():
            self.cfg.set(name, value)

    def load(self):
        return importlib.import_module(module).application


Server().run()
