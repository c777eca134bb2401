"""Opinions on a fixed network: distances between states, alarms, simulations, forecasts and seeds.

After Amelkin, "Information Dynamics in Social Networks" (2014). A state is −1, 0 or 1 for each node.
"""

from hopscope.engine.opinion.comparing import distance_matrix, step_distances
from hopscope.engine.opinion.datasets import DATASETS
from hopscope.engine.opinion.detectors import DETECTORS, detect, roc
from hopscope.engine.opinion.distances import MEASURES, distance
from hopscope.engine.opinion.forecasting import FORECASTS, Forecast, backtest, forecast
from hopscope.engine.opinion.history import History
from hopscope.engine.opinion.influence import SEED_MODELS, seeds
from hopscope.engine.opinion.longrun import epidemic_threshold, long_run
from hopscope.engine.opinion.models import MODELS
from hopscope.engine.opinion.monitoring import Monitor, monitor
from hopscope.engine.opinion.network import Network, as_network
from hopscope.engine.opinion.network_files import read_network
from hopscope.engine.opinion.planting import plant
from hopscope.engine.opinion.reading import read
from hopscope.engine.opinion.shapes import SHAPES
from hopscope.engine.opinion.simulation import clustered_network, simulate

__all__ = [
    "DATASETS",
    "DETECTORS",
    "FORECASTS",
    "MEASURES",
    "MODELS",
    "SEED_MODELS",
    "SHAPES",
    "Forecast",
    "History",
    "Monitor",
    "Network",
    "as_network",
    "backtest",
    "clustered_network",
    "detect",
    "distance",
    "distance_matrix",
    "epidemic_threshold",
    "forecast",
    "long_run",
    "monitor",
    "plant",
    "read",
    "read_network",
    "roc",
    "seeds",
    "simulate",
    "step_distances",
]
