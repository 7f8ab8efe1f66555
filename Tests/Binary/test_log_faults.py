"""A log that nobody reads, or that is not the journal."""

import os
import signal

from support.faults import NOISY, log_reader, overfill_log, stopped
from support.processes import is_running
from support.recovery import Subject, keyed
from support.wait import wait_for

BUTTONS = keyed(noisy={"run": NOISY})


def test_a_stalled_log_loses_lines_says_so_and_holds_nothing_up(daemon):
    with log_reader(daemon) as (reader, options):
        subject = Subject(daemon, BUTTONS, **options)
        with stopped(reader):
            overfill_log(daemon)
            subject.client.ok("reload")
            subject.assert_recovered()
        daemon.wait_for_log("lines lost")
        subject.assert_recovered()


def test_a_stalled_log_does_not_keep_the_daemon_from_stopping(daemon):
    with log_reader(daemon) as (reader, options):
        Subject(daemon, BUTTONS, **options)
        with stopped(reader):
            overfill_log(daemon)
            assert daemon.stop() == 0


def test_the_daemon_outlives_the_reader_of_its_log(daemon):
    with log_reader(daemon) as (reader, options):
        subject = Subject(daemon, BUTTONS, **options)
        os.kill(reader, signal.SIGKILL)
        wait_for(lambda: not is_running(reader), "the reader to end")
        overfill_log(daemon)
        subject.assert_recovered()


def test_an_inherited_journal_variable_puts_no_priorities_in_a_file(daemon):
    daemon.start("buttons: {}", env={"JOURNAL_STREAM": "1:2"})
    assert "<6>" not in daemon.log()
