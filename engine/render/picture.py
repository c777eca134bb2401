"""One frame of a scene as plain shapes, for the exports that have no browser to draw them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from hopscope.engine.render import theme
from hopscope.engine.render.scene import Scene
from hopscope.engine.render.settings import PlayerSettings

__all__ = ["HEIGHT", "WIDTH", "Discs", "Lines", "Painter", "Polygons", "Shape", "Text"]

WIDTH, HEIGHT = 960, 640
_INK, _PAPER = theme.LIGHT["text"], theme.LIGHT["background"]
_FOOTER = 28


@dataclass(frozen=True)
class Lines:
    ends: np.ndarray
    """Lines × 2 × 2."""
    colour: str
    opacity: float
    width: float


@dataclass(frozen=True)
class Polygons:
    corners: np.ndarray
    """Polygons × corners × 2."""
    colour: str
    opacity: float


@dataclass(frozen=True)
class Discs:
    centres: np.ndarray
    radii: np.ndarray
    colours: list[str]


@dataclass(frozen=True)
class Text:
    text: str
    x: float
    y: float
    size: float = 12
    colour: str = _INK
    align: str = "middle"
    """One of start, middle and end."""


Shape = Lines | Polygons | Discs | Text


class Painter:
    """Draws frames of one scene, all at one scale. Layers are side by side unless the settings overlay them."""

    def __init__(self, scene: Scene, settings: PlayerSettings) -> None:
        self.scene, self.settings, self.n = scene, settings, len(scene.labels)
        self.static = settings.view.startswith("static")
        self.frequency = np.ones(len(scene.edges)) if scene.present is None else scene.present.mean(axis=0)
        self.captions = scene.captions or scene.labels
        self.index = {label: node for node, label in enumerate(scene.labels)}
        named = [*settings.highlight_nodes, *(settings.path or ()), *sum(settings.highlight_edges, ())]
        self.ringed = sorted({self.index[label] for label in named if label in self.index})
        self.panels = len(scene.layer_names) if settings.layers == "side_by_side" and scene.layer_names else 1
        self.overlaid = len(scene.layer_names) > self.panels
        self.columns = min(self.panels, round(np.sqrt(self.panels * 1.5)))
        self.size = np.array([WIDTH / self.columns, (HEIGHT - _FOOTER) / -(-self.panels // self.columns)])

        self.points = scene.reference[None].astype(float)
        if scene.layouts is not None and not self.static:
            self.points = (1 - settings.alpha) * scene.layouts + settings.alpha * scene.reference
        self.base = float(np.clip(0.15 * np.sqrt(self.size.prod() / self.n), 1.8, 14))
        low, high = self.points.min(axis=(0, 1)), self.points.max(axis=(0, 1))
        scale = ((self.size - 4 * self.base - 44) / np.maximum(high - low, 1e-9)).min()
        self.points = (self.points - (low + high) / 2) * scale + self.size / 2
        self.radii = self.base * (
            np.ones(self.n) if scene.sizes is None else np.sqrt(0.25 + 2.5 * scene.sizes)
        )
        degree = np.bincount(scene.edges.ravel(), np.repeat(self.frequency, 2), self.n)
        self.by_importance = np.argsort(-degree, kind="stable")

    def shapes(self, frame: int) -> Iterator[Shape]:
        scene = self.scene
        present = self.frequency > 0 if self.static or scene.present is None else _row(scene.present, frame)
        for panel in range(self.panels):
            corner = np.array(divmod(panel, self.columns)[::-1]) * self.size
            edges = np.flatnonzero(present & (scene.edge_layers == panel) if self.panels > 1 else present)
            if self.settings.view.endswith("matrix"):
                yield from self._matrix(frame, edges, corner)
            else:
                yield from self._node_link(frame, edges, _row(self.points, frame) + corner)
            if self.panels > 1:
                yield Text(scene.layer_names[panel], corner[0] + self.size[0] / 2, corner[1] + 14, 15)
        yield from self._footer(frame)

    def _colour(self, index: int) -> str:
        return theme.NEUTRAL if index < 0 else self.scene.palette[index % len(self.scene.palette)]

    def _fills(self, frame: int) -> list[str]:
        colours = self.scene.colours
        changes = colours is not None and len(colours) > 1
        if colours is None or not self.settings.colours or (changes and (self.static or self._is_hypergraph)):
            return [theme.ACCENT] * self.n
        return [self._colour(index) for index in _row(colours, frame).tolist()]

    @property
    def _is_hypergraph(self) -> bool:
        return self.scene.hyperedges is not None

    def _marked(self, edges: np.ndarray) -> np.ndarray:
        pairs = [(self.index.get(a, -1), self.index.get(b, -1)) for a, b in self.settings.highlight_edges]
        if self.settings.path and not self.static:
            import networkx as nx

            graph = nx.empty_graph(self.n, nx.DiGraph if self.scene.directed else nx.Graph)
            graph.add_edges_from(self.scene.edges[edges].tolist())
            start, goal = (self.index[label] for label in self.settings.path)
            pairs += nx.utils.pairwise(nx.single_source_shortest_path(graph, start).get(goal, []))
        pairs += [] if self.scene.directed else [(b, a) for a, b in pairs]
        return edges[np.isin(self.scene.edges[edges] @ [self.n, 1], [a * self.n + b for a, b in pairs])]

    def _by_colour(self, edges: np.ndarray, usual: str) -> Iterator[tuple[np.ndarray, str, int]]:
        if self.overlaid and self.scene.edge_layers is not None:
            for layer in range(len(self.scene.layer_names)):
                yield edges[self.scene.edge_layers[edges] == layer], theme.LAYER_PALETTE[layer], layer
        else:
            yield edges, usual, 0

    def _by_frequency(self, edges: np.ndarray) -> Iterator[tuple[np.ndarray, float]]:
        steps = np.ceil(20 * self.frequency[edges] - 1e-4) / 20
        return ((edges[steps == step], float(step)) for step in np.unique(steps))

    def _node_link(self, frame: int, edges: np.ndarray, points: np.ndarray) -> Iterator[Shape]:
        scene, settings = self.scene, self.settings
        if settings.hulls and scene.groups is not None and not self.static:
            groups = _row(scene.groups, frame)
            for group in np.unique(groups[groups >= 0]):
                colour = self._colour(group if settings.colours and not scene.legend else -1)
                yield Polygons(_hull(points[groups == group], self.base + 6), colour, 0.16)
        if scene.hyperedges is not None:
            for hyperedge in np.unique(scene.hyperedges[edges]):
                own = edges[scene.hyperedges[edges] == hyperedge]
                hull = _hull(points[np.unique(scene.edges[own])], self.base + 3 + 2.5 * (hyperedge % 4))
                yield Polygons(
                    hull, self._colour(hyperedge), 0.25 * (self.frequency[own[0]] if self.static else 1)
                )
        else:
            widest = 5 if self.n <= 60 else 3 if self.n <= 200 else 1.5
            for own, colour, layer in self._by_colour(edges, theme.NEUTRAL):
                for alike, share in self._by_frequency(own) if self.static else [(own, 0.0)]:
                    width = share * widest or (0.6 if len(edges) > 1200 else 1.2)
                    yield from self._edges(alike, points, colour, settings.edge_opacity, width, layer)
        yield from self._edges(self._marked(edges), points, theme.HIGHLIGHT, 1, 3, 0)
        for extra, colour in ((4.5, theme.HIGHLIGHT), (2, _PAPER)):
            yield Discs(points[self.ringed], self.radii[self.ringed] + extra, [colour] * len(self.ringed))
        fills = self._fills(frame)
        yield Discs(points, self.radii, fills)
        yield from self._labels(points, fills)

    def _edges(
        self, edges: np.ndarray, points: np.ndarray, colour: str, opacity: float, width: float, layer: int
    ) -> Iterator[Shape]:
        ends = points[self.scene.edges[edges]]
        along = ends[:, 1] - ends[:, 0]
        along /= np.maximum(np.linalg.norm(along, axis=1, keepdims=True), 1e-9)
        across = along[:, ::-1] * [-1, 1]
        ends += across[:, None] * (layer + 0.7 * self.scene.directed) * min(2.6, self.base / 3)
        if self.scene.directed and self.settings.arrowheads:
            length = min(self.base * 0.55 + 1, 7) + 1.2 * width
            tips = ends[:, 1] - along * (self.radii[self.scene.edges[edges, 1], None] + 1)
            ends[:, 1] = tips - along * length
            wings = [ends[:, 1] + side * 0.4 * length * across for side in (-1, 1)]
            yield Polygons(np.stack([tips, *wings], axis=1), colour, opacity)
        yield Lines(ends, colour, opacity, width)

    def _labels(self, points: np.ndarray, fills: list[str]) -> Iterator[Text]:
        inside = self.base >= 7 and max(map(len, self.captions)) <= 2 and self.scene.sizes is None
        most = (self.n if inside or self.n <= 150 else 5) if self.settings.labels else 0
        taken: list[tuple[float, float, float]] = []
        for node in dict.fromkeys([*self.ringed, *self.by_importance[: 10 * most].tolist()]):
            text, (x, y) = self.captions[node], points[node]
            if inside:
                bright = np.dot(list(bytes.fromhex(fills[node][1:])), [0.3, 0.59, 0.11]) > 135
                yield Text(text, x, y, min(13, 1.15 * self.base), _INK if bright else _PAPER)
                continue
            half, y = 3.4 * len(text) + 2, y - self.radii[node] - 8
            x = max(half, min(x, WIDTH - half))
            free = not any(abs(x - a) < half + reach and abs(y - b) < 13 for a, b, reach in taken)
            if node in self.ringed or (free and len(taken) < most):
                taken.append((x, y, half))
                yield Text(text, x, y)

    def _matrix(self, frame: int, edges: np.ndarray, corner: np.ndarray) -> Iterator[Shape]:
        rank = np.arange(self.n) if self.scene.order is None else np.argsort(self.scene.order)
        side = self.size.min() - 70
        cell, origin = side / self.n, corner + (self.size - side) / 2 + 10
        square = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
        yield Polygons((origin + side * square)[None], theme.LIGHT["panel"], 1)
        strips = len(self.scene.layer_names) if self.overlaid else 1
        box = square * [1 / strips, 1] * max(cell - (cell > 6), 1)
        for own, colour, layer in [*self._by_colour(edges, _INK), (self._marked(edges), theme.HIGHLIGHT, 0)]:
            for alike, share in self._by_frequency(own) if self.static else [(own, 0.75)]:
                places = rank[self.scene.edges[alike]][:, ::-1]
                places = places if self.scene.directed else np.vstack([places, places[:, ::-1]])
                yield Polygons(origin + (places[:, None] + [layer / strips, 0]) * cell + box, colour, share)
        middles = (rank + 0.5) * cell
        for spots in (
            np.column_stack([np.full(self.n, -6), middles]),
            np.column_stack([middles, np.full(self.n, -6)]),
        ):
            yield Discs(origin + spots, np.full(self.n, np.clip(cell / 2, 1, 3.5)), self._fills(frame))
        if self.settings.labels and cell >= 7:
            for text, middle in zip(self.captions, middles, strict=True):
                yield Text(text, origin[0] - 13, origin[1] + middle, min(12, cell), align="end")
                if 7 * len(text) <= cell:
                    yield Text(text, origin[0] + middle, origin[1] - 18, min(12, cell))

    def _footer(self, frame: int) -> Iterator[Shape]:
        scene, x, y = self.scene, 16.0, HEIGHT - _FOOTER / 2
        entries = list(zip(scene.legend if self.settings.colours else (), scene.palette, strict=False))
        entries += zip(scene.layer_names if self.overlaid else (), theme.LAYER_PALETTE, strict=False)
        for name, colour in entries:
            yield Discs(np.array([[x, y]]), np.array([5.0]), [colour])
            yield Text(name, x + 9, y, align="start")
            x += 26 + 6.6 * len(name)
        if not self.static:
            name = f"{scene.frame_names[frame]} · " if scene.frame_names else ""
            yield Text(f"{name}{frame + 1} / {scene.frames}", WIDTH - 12, y, align="end")


def _row(rows: np.ndarray, frame: int) -> np.ndarray:
    return rows[frame if len(rows) > 1 else 0]


def _hull(points: np.ndarray, margin: float) -> np.ndarray:
    from scipy.spatial import ConvexHull

    turns = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    grown = (points[:, None] + margin * np.column_stack([np.cos(turns), np.sin(turns)])).reshape(-1, 2)
    return grown[ConvexHull(grown).vertices][None]
