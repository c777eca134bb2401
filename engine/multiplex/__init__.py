"""Link prediction in networks with several layers of edges."""

from hopscope.engine.multiplex import examples
from hopscope.engine.multiplex.building import from_networkx
from hopscope.engine.multiplex.datasets import DATASETS
from hopscope.engine.multiplex.embedding import layer_likeness, layer_similarity, projected
from hopscope.engine.multiplex.evaluation import MEASURES, Evaluation, evaluate, sensitivity
from hopscope.engine.multiplex.holdout import Reliability, reliability
from hopscope.engine.multiplex.layers import edge_overlap, layer_statistics
from hopscope.engine.multiplex.methods import METHODS
from hopscope.engine.multiplex.model import Model, fit
from hopscope.engine.multiplex.network import Multiplex
from hopscope.engine.multiplex.readers import from_pandas, read
from hopscope.engine.multiplex.slices import in_time_order
from hopscope.engine.multiplex.temporal import backtest, forecast

__all__ = [
    "DATASETS",
    "MEASURES",
    "METHODS",
    "Evaluation",
    "Model",
    "Multiplex",
    "Reliability",
    "backtest",
    "edge_overlap",
    "evaluate",
    "examples",
    "fit",
    "forecast",
    "from_networkx",
    "from_pandas",
    "in_time_order",
    "layer_likeness",
    "layer_similarity",
    "layer_statistics",
    "projected",
    "read",
    "reliability",
    "sensitivity",
]
