"""Runs the real command in surroundings that fail it, without paying for its imports each time.

Each run is a fork of one server that has imported the libraries and done nothing else.
"""

import atexit
import ctypes
import multiprocessing
import os
import resource
import signal
import sys
from multiprocessing.reduction import recv_handle, send_handle

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [
        "evenhand.checker.counter",
        "evenhand.cli.main",
        "evenhand.cli.check",
        "evenhand.render.audit",
        "evenhand.render.comparison.text",
        "evenhand.collecting.collector",
        "evenhand.corpus.job",
        "evenhand.coverage.comparison",
        "evenhand.formats.judgements",
        "evenhand.labels.agreement",
        "evenhand.labels.audit",
        "evenhand.labels.consensus",
        "evenhand.render.page",
        "evenhand.workbench.startup",
    ]
)
_CAPABILITY_VERSION = 0x20080522


def _obey_permissions():
    """Root may write anywhere, until it gives up its capabilities."""
    if os.geteuid() == 0:
        header, none = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)()
        assert ctypes.CDLL(None).capset(header, none) == 0


def _run(pipe, arguments, folder, env, room, unprivileged):
    from evenhand.cli.main import main

    for number in range(3):
        os.dup2(recv_handle(pipe), number)
    sys.stdin, sys.stdout, sys.stderr = (
        open(number, mode, encoding="utf-8", errors="backslashreplace")  # noqa: SIM115
        for number, mode in enumerate("rww")
    )
    # A shell has its background jobs ignore Ctrl-C, and the tests may be one.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = ["evenhand", *arguments]
    sys.dont_write_bytecode = True
    if room is not None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    if unprivileged:
        _obey_permissions()
    try:
        main()
    finally:
        atexit._run_exitfuncs()


def start(arguments, streams, *, folder, env, room=None, unprivileged=False):
    """`streams` are three descriptors. With `room`, no file can grow beyond so many bytes."""
    ours, theirs = _CONTEXT.Pipe()
    process = _CONTEXT.Process(
        target=_run, args=(theirs, arguments, folder, env, room, unprivileged)
    )
    process.start()
    with ours, theirs:
        for stream in streams:
            send_handle(ours, stream, process.pid)
    return process
