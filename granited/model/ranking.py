"""The end of every graph: from logits to each frame's best tokens."""

from granited.model.architecture import READINGS, TOP_TOKENS
from granited.model.writer import GraphWriter, Value


def add_ranking(graph: GraphWriter, final: Value, draft: Value) -> list[Value]:
    """Log-probabilities and tokens, by batch, frame, reading and rank."""
    logits = graph.op("Reshape", graph.op("Concat", final, draft, axis=2), [0, 0, READINGS, -1])
    return graph.op_many("TopK", 2, graph.op("LogSoftmax", logits), [TOP_TOKENS])
