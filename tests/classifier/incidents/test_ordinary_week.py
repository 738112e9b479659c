"""The rest of a cluster must not bury the model servers."""

import random
from datetime import UTC, datetime, timedelta

from tests.classifier.support import scan

ACCESS = (
    '{ip} - - [{t:%d/%b/%Y:%H:%M:%S} +0000] "GET /shop/{n} HTTP/1.1" STATUS 150 "-" "curl/8" 90 0.004 [shop-web-80] [] '
)
NGINX = "{t:%Y/%m/%d %H:%M:%S} [error] 31#31: *{n} "
KLOG = "{t:%m%d %H:%M:%S.%f}       1 "
ISO = "{t:%Y-%m-%dT%H:%M:%S.%fZ}"
# For each workload, its usual line, and then the troubles that it meets now and then.
WEEK = {
    "ingress-nginx-controller": [
        ACCESS.replace("STATUS", "200") + "{ip}:80 150 0.004 200 {n:x}",
        ACCESS.replace("STATUS", "502") + "{ip}:80 0 0.004 502 {n:x}",
        ACCESS.replace("STATUS", "403") + "{ip}:80 0 0.004 403 {n:x}",
        NGINX + "connect() failed (111: Connection refused) while connecting to upstream, client: {ip}, server: shop",
        NGINX
        + "upstream timed out (110: Operation timed out) while reading response header from upstream, client: {ip}",
        "W" + KLOG + 'controller.go:1214] Service "shop/web" does not have any active Endpoint.',
    ],
    "coredns": [
        '[INFO] {ip}:{n} - {n} "A IN web.shop.svc.cluster.local. udp 54 false 512" NOERROR qr,aa,rd 106 0.0001s',
        "[ERROR] plugin/errors: 2 host{n}.example.com. A: read udp {ip}:{n}->10.0.0.2:53: i/o timeout",
        '[WARNING] plugin/health: Local health request to "http://:8080/health" took more than 1s: 1.2s',
    ],
    "istiod": [
        ISO + "\tinfo\tads\tPush debounce stable[{n}] 1 for config ServiceEntry/shop/web",
        ISO + '\tinfo\tads\tADS: "{ip}:{n}" web-{n}.shop terminated rpc error: code = Canceled desc = context canceled',
        ISO + "\twarning\tenvoy config\tStreamAggregatedResources gRPC config stream to xds-grpc closed: 14, error",
        ISO + "\terror\txdsproxy\tupstream [{n}] terminated with unexpected error rpc error: code = Unavailable",
    ],
    "cert-manager": [
        "I" + KLOG + 'conditions.go:203] "Setting lastTransitionTime" logger="cert-manager.controller" name="web-{n}"',
        "E"
        + KLOG
        + 'controller.go:167] "re-queuing item" err="the object has been modified; please apply your changes"',
        "E" + KLOG + "sync.go:190] \"propagation check failed\" err=\"wrong status code '404', expected '200'\" "
        'logger="cert-manager.challenges" resource_name="web-{n}"',
        "{t:%Y/%m/%d %H:%M:%S} http: TLS handshake error from {ip}:{n}: EOF",
    ],
}


def test_an_ordinary_week_gives_a_handful_of_warnings_and_nothing_worse():
    chance, start = random.Random(7), datetime(2026, 12, 14, tzinfo=UTC)
    incidents = []
    for workload, (usual, *troubles) in WEEK.items():
        lines = []
        for step in range(7 * 24 * 6):
            shapes = [chance.choice(troubles)] * chance.randint(1, 8) if chance.random() < 0.1 else [usual]
            for second, shape in enumerate(shapes):
                moment = start + timedelta(minutes=10 * step, seconds=second)
                lines.append(shape.format(t=moment, ip=f"10.1.2.{chance.randrange(256)}", n=chance.randrange(10**5)))
        incidents += scan("\n".join(lines), workload)
    assert {incident.severity for incident in incidents} == {"warning"}
    assert len(incidents) <= 6
