"""Weighs 5xx answers that nothing explains by their share of the requests around them."""

from functools import reduce

from classifier.failures.depth import is_failed_request
from classifier.records import EpisodeRecord, Requests

_TELLING_SHARE = 0.1
_STRAY_SHARE = 0.01


def is_telling(episode: EpisodeRecord) -> bool:
    """Too few to be a burst, but a good part of all that the server was asked."""
    if not is_failed_request(episode.lead.sample.depth):
        return False
    requests = reduce(Requests.plus, episode.requests_around or (), episode.requests)
    return episode.count >= _TELLING_SHARE * (requests.answered + episode.count)


def is_stray(episode: EpisodeRecord) -> bool:
    """A single one, or a few among very many."""
    is_few = episode.count == 1 or episode.count < _STRAY_SHARE * episode.requests.answered
    return is_few and is_failed_request(episode.lead.sample.depth)
