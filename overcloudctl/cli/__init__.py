"""The only user of cliff, the terminal and exit codes.

A command imports its action when it runs, so that ``--help`` loads no client library.
"""
