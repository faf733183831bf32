import pytest

from treadle.addresses import by_reach
from treadle.sdk.links import is_shareable, shareable_url


def test_the_address_of_a_real_private_network_comes_first():
    interfaces = {"127.0.0.1": "lo", "172.17.0.1": "docker0", "169.254.3.4": "en5", "192.168.1.20": "wlan0"}
    assert by_reach(interfaces) == ["192.168.1.20", "172.17.0.1"]


@pytest.mark.parametrize(
    ("host", "lan", "link", "shareable"),
    [
        ("127.0.0.1:8000", "", "http://127.0.0.1:8000/x/", False),
        ("localhost:8000", "http://192.168.1.20:8000", "http://192.168.1.20:8000/x/", True),
        ("laptop.local:8000", "http://192.168.1.20:8000", "http://laptop.local:8000/x/", True),
    ],
)
def test_a_link_avoids_loopback_where_it_can(rf, settings, host, lan, link, shareable):
    settings.ALLOWED_HOSTS, settings.LAN_ORIGIN = ["*"], lan
    request = rf.get("/", headers={"Host": host})
    assert (shareable_url(request, "/x/"), is_shareable(request)) == (link, shareable)
