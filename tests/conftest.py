"""Fixtures for the whole test suite."""

import pytest

import robots


@pytest.fixture(scope="session")
def rig():
    """The bundled robot. A rig is frozen, so all tests can share one."""
    return robots.load()
