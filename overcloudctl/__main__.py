import sys

from overcloudctl.cli.main import main

sys.exit(main())
