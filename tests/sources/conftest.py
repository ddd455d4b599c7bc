import pytest

from tests.rcsb_server import RcsbServer


@pytest.fixture
def server(shared, monkeypatch):
    """An empty synthetic server, at which even a default `Service` points."""
    with RcsbServer(shared) as running:
        for name, url in running.environment.items():
            monkeypatch.setenv(name, url)
        yield running
