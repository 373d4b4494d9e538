"""`forge`, with a fault at the Nth change to the file system: faulty_forge.py FAULT N ARGUMENTS...

Counting changes, not seconds, reaches the brief moments between two renames, and repeats exactly.
With N of 0 nothing fails, and the last line of standard error is the number of changes.
"""

import atexit
import errno
import os
import shutil
import signal
import sys
from pathlib import Path

from corpusforge.cli import main


def full_disk():
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


FAULTS = {
    "kill": lambda: os.kill(os.getpid(), signal.SIGKILL),
    "interrupt": lambda: signal.raise_signal(signal.SIGINT),
    "full_disk": full_disk,
    "deleted_input": lambda: shutil.rmtree("inputs"),
}
fault, moment = FAULTS[sys.argv.pop(1)], int(sys.argv.pop(1))
here, changes = str(Path.cwd()), 0


def watch(event, arguments):
    global changes
    writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if (writes or event in ("os.rename", "os.link", "os.mkdir")) and here in str(arguments[:2]):
        changes += 1
        if changes == moment:
            fault()


sys.addaudithook(watch)
if not moment:
    atexit.register(lambda: print(changes, file=sys.stderr))
main()
