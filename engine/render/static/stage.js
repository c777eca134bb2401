// The canvas: it turns the player's state into pictures, one for each panel.

import { Camera } from "./camera.js";
import { element } from "./dom.js";
import { tile } from "./geometry.js";
import { drawMatrix } from "./matrix.js";
import { drawNodeLink } from "./nodelink.js";

const TITLE_HEIGHT = 20;

export const isStatic = (view) => view.startsWith("static");

export class Stage {
  camera = new Camera();
  panels = [];
  /** The path's length in each panel, or null where there is none. */
  pathLengths = [];

  constructor(network) {
    this.network = network;
    this.canvas = element("canvas", { tabindex: 0, role: "img" });
    this.context = this.canvas.getContext("2d");
  }

  /** `glide` is `{from, share}` while nodes are on their way from another frame. */
  draw(settings, frameNumber, { glide, hovered, found }) {
    const { network, canvas, context } = this;
    const [width, height, look] = [canvas.clientWidth, canvas.clientHeight, this.look()];
    if (!width || !height) return false;
    const pixels = [Math.round(width * look.pixelRatio), Math.round(height * look.pixelRatio)];
    if (canvas.width !== pixels[0] || canvas.height !== pixels[1]) [canvas.width, canvas.height] = pixels;
    context.setTransform(look.pixelRatio, 0, 0, look.pixelRatio, 0, 0);
    context.clearRect(0, 0, width, height);

    const frame = isStatic(settings.view) ? null : frameNumber;
    const points = network.positions(frame, settings.alpha);
    if (glide) {
      const [from, left] = [network.positions(glide.from, settings.alpha), (1 + Math.cos(Math.PI * glide.share)) / 2];
      for (let i = 0; i < points.length; i++) points[i] += (from[i] - points[i]) * left;
    }
    const named = [...settings.highlight_nodes, ...(settings.path ?? []), ...settings.highlight_edges.flat()];
    const ringed = new Set(named.map((label) => network.index.get(label)));
    if (found !== undefined) ringed.add(found);
    const layered = network.layerNames.length > 1;
    const split = layered && settings.layers === "side_by_side";
    const shared = {
      network,
      settings,
      look,
      points,
      ringed,
      hovered,
      hoveredNodes: this.nodesOf(hovered),
      camera: this.camera,
      isStatic: frame === null,
      overlaid: layered && !split,
      colours: settings.colours && !(network.hyperedges && !network.legend.length) ? network.coloursIn(frame) : null,
      groups: network.groupsIn(frame),
    };

    const all = network.edgesIn(frame);
    this.pathLengths = [];
    this.panels = tile(split ? network.layerNames.length : 1, width, height).map((box, layer) => {
      const edges = split ? all.filter((edge) => network.layers[edge] === layer) : all;
      const path = settings.path && frame !== null ? network.shortestPath(edges, settings.path) : undefined;
      if (path !== undefined) this.pathLengths.push(path && path.length);
      const marked = [...network.joining(edges, settings.highlight_edges), ...(path ?? [])];
      if (split) box = this.titled(box, network.layerNames[layer], look);
      context.save();
      context.beginPath();
      context.rect(box.left, box.top, box.width, box.height);
      context.clip();
      const paint = settings.view.endsWith("matrix") ? drawMatrix : drawNodeLink;
      const pick = paint(context, { ...shared, box, edges, marked });
      context.restore();
      return { box, pick };
    });
    return true;
  }

  titled(box, title, look) {
    Object.assign(this.context, { font: `600 13px ${look.font}`, textAlign: "center", textBaseline: "middle" });
    this.context.fillStyle = look.text;
    this.context.fillText(title, box.left + box.width / 2, box.top + TITLE_HEIGHT - 4, box.width);
    return { ...box, top: box.top + TITLE_HEIGHT + 4, height: box.height - TITLE_HEIGHT - 4 };
  }

  panelAt([x, y]) {
    const holds = ({ box }) => x >= box.left && x <= box.left + box.width && y <= box.top + box.height;
    return this.panels.find(holds) ?? this.panels[0];
  }

  /** `{node}`, `{edge}` or null. */
  pick(point) {
    return this.panelAt(point)?.pick(...point) ?? null;
  }

  nodesOf(picked) {
    if (!picked) return [];
    return picked.node === undefined ? [this.network.tail(picked.edge), this.network.head(picked.edge)] : [picked.node];
  }

  /** The page's colours, read at each drawing so that a change of theme shows at once. */
  look() {
    const style = getComputedStyle(this.canvas);
    const read = (name) => style.getPropertyValue(name).trim();
    const { palette, neutral, highlight } = this.network;
    return {
      pixelRatio: window.devicePixelRatio || 1,
      font: style.fontFamily,
      background: read("--background"),
      panel: read("--panel"),
      text: read("--text"),
      plainNode: read("--accent"),
      edge: neutral,
      neutral,
      highlight,
      colour: (index) => (index < 0 ? neutral : palette[index % palette.length]),
      layerColour: (layer) => this.network.layerPalette[layer % this.network.layerPalette.length],
      inkOn,
    };
  }
}

function inkOn(colour) {
  const [red, green, blue] = [1, 3, 5].map((start) => parseInt(colour.slice(start, start + 2), 16));
  return 0.3 * red + 0.59 * green + 0.11 * blue > 135 ? "#10151c" : "#ffffff";
}
