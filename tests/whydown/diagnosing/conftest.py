import pytest

from tests.whydown.diagnosing.kubelet import Kubelet
from tests.whydown.watching.conftest import kube, namespace  # noqa: F401


@pytest.fixture(scope="module")
def kubelet(kube):  # noqa: F811
    stand_in = Kubelet(kube)
    yield stand_in
    stand_in.stop()
