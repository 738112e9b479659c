import re

import pytest
import yaml

from classifier.catalog.checking import cause_problems
from classifier.incidents.explain import general_remedy
from tests.classifier.support import catalog, scan, scan_bytes
from tests.support.paths import SAMPLES

PUBLISHED = set((SAMPLES / "cause_ids.txt").read_text().split())


@pytest.mark.parametrize("cause_id", sorted(catalog().causes))
def test_a_cause_matches_its_examples_and_none_of_its_near_misses(cause_id):
    cause = catalog().causes[cause_id]
    assert cause.near_misses
    assert cause.docs
    assert list(cause_problems(cause, catalog())) == []


def test_every_published_id_is_in_the_catalog():
    assert not PUBLISHED - catalog().causes.keys(), "a published id is never removed or renamed"


def test_every_cause_is_listed_as_published():
    assert not catalog().causes.keys() - PUBLISHED, "add it to tests/samples/cause_ids.txt"


def yaml_documents(remedy):
    blocks = re.findall(r"^ *```yaml\n(.*?)^ *```", remedy, re.MULTILINE | re.DOTALL)
    return [document for block in blocks for document in yaml.safe_load_all(block)]


def test_the_yaml_in_every_remedy_parses():
    assert [document for cause in catalog().causes.values() for document in yaml_documents(general_remedy(cause))]


@pytest.mark.parametrize("path", sorted((SAMPLES / "kubernetes").glob("rbac-*.log")), ids=lambda path: path.name)
def test_an_rbac_remedy_binds_each_role_that_it_makes_and_grants_no_wildcard(path):
    (incident,) = scan_bytes(path.read_bytes())
    documents = yaml_documents(incident.remedy)
    roles = [each for each in documents if each["kind"].endswith("Role")]
    bindings = [each["roleRef"] for each in documents if each["kind"].endswith("Binding")]
    assert roles
    assert [(role["kind"], role["metadata"]["name"]) for role in roles] == [(b["kind"], b["name"]) for b in bindings]
    assert "*" not in str(roles)


def test_a_remedy_does_not_take_a_files_name_for_a_deployment():
    (incident,) = scan(
        "E0301 10:00:00.000001 1 infer.cc:1] Exceeds maximum queue size at a.ml.svc", workload="saved-log"
    )
    assert "deployment/NAME" in incident.remedy
