"""The only user of cliff, the terminal and exit codes.

cliff imports every command module at start-up. So a command imports its action when it runs, and
``--help`` loads no client library.
"""
