"""The one way in: what happens to every chunk before it is classified, in the server and in `scan` alike."""

from dataclasses import dataclass, field

from ingest.chunk import Chunk
from ingest.masking.masker import Masker
from ingest.naming.nodes import attribute_to_node
from ingest.naming.rules import Rules


@dataclass(frozen=True)
class Preparer:
    masker: Masker = field(default_factory=Masker)
    rules: Rules = field(default_factory=Rules)

    def prepare(self, chunk: Chunk) -> Chunk:
        """Assigns the chunk to its workload and masks it, in place."""
        self.assign(chunk)
        chunk.text = self.masker.mask(chunk.text)
        return chunk

    def assign(self, chunk: Chunk) -> None:
        """Names the chunk's workload by the operator's rules, or gives the chunk to its node.

        `scan` stores nothing, so it calls only this, and later applies `masker` to the few pages that it reads.
        """
        chunk.origin = self.rules.named(chunk.run, chunk.origin)
        attribute_to_node(chunk)
