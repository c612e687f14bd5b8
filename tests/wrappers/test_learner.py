import pytest

from tests.wrappers import detail_sites, hard_sites, list_sites
from tests.wrappers.scenario import extracted

SITES = detail_sites.SITES | list_sites.SITES | hard_sites.SITES


@pytest.mark.parametrize("name", SITES)
def test_a_few_examples_give_all_records(name):
    site = SITES[name]()
    assert extracted(site.pages, site.examples, many=site.many) == site.records
