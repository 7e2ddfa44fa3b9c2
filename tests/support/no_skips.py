"""A pytest plugin: with HOOKPACK_TEST_NO_SKIPS set, as in CI, a skipped test is a failure."""

import os

import pytest


def _fail_if_skipped(report):
    if report.skipped and os.environ.get("HOOKPACK_TEST_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"No skip is allowed: {report.longrepr}"
        # With this attribute pytest would not count the failure.
        vars(report).pop("wasxfail", None)
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return _fail_if_skipped((yield))
