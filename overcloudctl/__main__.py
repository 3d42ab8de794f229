"""The process. ``cli.main`` is the application, which can also run inside another program."""

import gc
import sys


def run() -> None:
    # Imports and parsed templates are very many objects that live to the end. By default the
    # collector would scan them again and again, and once more at exit.
    gc.set_threshold(200_000)
    from overcloudctl.cli.main import main

    try:
        sys.exit(main())
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
