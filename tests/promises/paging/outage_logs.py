"""What the victims of an outage log."""

from tests.support.records import traceback

XID = "NVRM: Xid (PCI:0000:3b:00): 79, pid=5120, name=python3, GPU has fallen off the bus."
GPU_ERRORS = {
    "launch": "RuntimeError: CUDA error: unspecified launch failure",
    "blas": "RuntimeError: CUDA error: CUBLAS_STATUS_EXECUTION_FAILED when calling `cublasSgemm(handle)`",
    "nccl": "torch.distributed.DistBackendError: NCCL error in: ProcessGroupNCCL.cpp:1970, unhandled cuda error",
    "blind": "RuntimeError: No CUDA GPUs are available",
    "odd": "EngineFault: the CUDA worker gave no answer",
}


def java(*chain):
    return "Caused by: ".join(
        f"{each}\n\tat com.example.Cache.get(Cache.java:{n})\n" for n, each in enumerate(chain, 9)
    )


def node_js(error):
    return f"{error}\n    at TCPConnectWrap.afterConnect [as oncomplete] (node:net:1555:16)\n"


def redis_clients(address):
    """Each is a workload of the namespace `ml`. Go and Node name only the address that they resolved."""
    python = "redis.exceptions.ConnectionError: Error {} connecting to {}:6379. {}."
    return {
        "py-short": traceback(python.format(111, "redis.cache", "Connection refused")),
        "py-long": traceback(python.format(111, "redis.cache.svc.cluster.local", "Connection refused")),
        "py-pod": traceback(python.format(-2, "redis-0.redis-headless.cache.svc", "Name or service not known")),
        "py-reset": traceback(
            "redis.exceptions.ConnectionError: Error while reading from redis.cache.svc:6379 : (104, 'Reset')"
        ),
        "jedis": java(
            "redis.clients.jedis.exceptions.JedisConnectionException: Failed to connect to redis.cache:6379."
        ),
        "lettuce": java(
            "io.lettuce.core.RedisConnectionException: Unable to connect to redis.cache/<unresolved>:6379",
            "java.net.ConnectException: Connection refused",
        ),
        "go-name": "ERROR cache read failed: dial tcp: lookup redis.cache.svc on 10.96.0.10:53: no such host\n",
        "go-address": f"ERROR cache read failed: dial tcp {address}:6379: connect: connection refused\n",
        "node-name": node_js("Error: getaddrinfo ENOTFOUND redis.cache.svc.cluster.local."),
        "node-address": node_js(f"Error: connect ECONNREFUSED {address}:6379"),
    }


EXPIRED_AWS = [
    "botocore.exceptions.ClientError: An error occurred (ExpiredToken) when calling the GetObject operation: "
    "The provided token has expired.",
    "botocore.exceptions.ClientError: An error occurred (ExpiredTokenException) when calling the GetItem operation: "
    "The security token included in the request is expired",
    "botocore.exceptions.ClientError: An error occurred (ExpiredToken) when calling the ReceiveMessage operation: "
    "The security token included in the request is expired",
]
