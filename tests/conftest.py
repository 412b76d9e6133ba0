"""Fixtures for the whole test suite."""

import pytest

import robots


def pytest_addoption(parser):
    parser.addoption("--update-references", action="store_true", help="store new reference pictures")


@pytest.fixture(scope="session")
def rig():
    """The bundled robot. A rig is frozen, so all tests can share one."""
    return robots.load()
