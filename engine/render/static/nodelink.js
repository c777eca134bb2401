// The node-link views. `drawNodeLink` paints one panel and returns what is under a point of it.

import { distanceToSegment, grouped, traceHull } from "./geometry.js";

const EDGES_PER_STROKE = 64; // one long path is slow to fill, and would not darken where edges cross

export function drawNodeLink(context, picture) {
  const { network, settings, edges, marked, look } = picture;
  const spots = place(picture);
  if (settings.hulls && picture.groups) drawCommunityHulls(context, picture, spots);
  if (network.hyperedges) drawHyperedges(context, picture, spots);
  else drawEdges(context, picture, spots);
  if (picture.hovered?.node !== undefined) {
    const touching = edges.filter((edge) => [network.tail(edge), network.head(edge)].includes(picture.hovered.node));
    strokeEdges(context, picture, spots, touching, look.text, 0.85, 1.4);
  }
  const markedWidth = (edge) => (picture.isStatic ? network.staticWidth(network.frequency[edge]) : 3);
  for (const edge of marked) strokeEdges(context, picture, spots, [edge], look.highlight, 1, markedWidth(edge));
  drawNodes(context, picture, spots);
  drawLabels(context, picture, spots);
  return (px, py) => pick(picture, spots, px, py);
}

function place({ network, points, box, camera, settings, isStatic }) {
  const { n, sizes } = network;
  const usual = Math.max(1.6, Math.min(12, (0.15 * Math.sqrt(Math.min(box.width * box.height, 1.5 * Math.min(box.width, box.height) ** 2))) / Math.sqrt(n)));
  const bounds = network.bounds(isStatic ? 1 : settings.alpha);
  const margin = 2 * usual + 14;
  const fit = Math.min(
    (box.width - 2 * margin) / Math.max(bounds.right - bounds.left, 1),
    (box.height - 2 * (network.inTwoRows ? 110 : margin)) / Math.max(bounds.bottom - bounds.top, 1),
  );
  const base = Math.min(14, usual * Math.sqrt(camera.zoom));
  const [x, y, radius] = [new Float32Array(n), new Float32Array(n), new Float32Array(n)];
  for (let node = 0; node < n; node++) {
    x[node] = camera.screenX(box, (points[2 * node] - (bounds.left + bounds.right) / 2) * fit);
    y[node] = camera.screenY(box, (points[2 * node + 1] - (bounds.top + bounds.bottom) / 2) * fit);
    radius[node] = sizes ? base * Math.sqrt(0.25 + 2.5 * sizes[node]) : base;
  }
  return { x, y, radius, base };
}

function paintHull(context, nodes, { x, y }, margin, colour, strength) {
  traceHull(context, nodes, x, y, margin);
  context.fillStyle = context.strokeStyle = colour;
  context.lineWidth = 1;
  context.globalAlpha = 0.16 * strength;
  context.fill();
  context.globalAlpha = 0.6 * strength;
  context.stroke();
}

function drawCommunityHulls(context, { groups, colours, look, network }, spots) {
  const coloured = colours && !network.legend.length;
  for (const [group, nodes] of grouped(groups.keys(), (node) => groups[node])) {
    if (group >= 0) paintHull(context, nodes, spots, spots.base + 6, coloured ? look.colour(group) : look.neutral, 1);
  }
}

function drawHyperedges(context, { network, edges, isStatic, look, settings }, spots) {
  for (const [hyperedge, own] of grouped(edges, (edge) => network.hyperedges[edge])) {
    const members = new Set(own.flatMap((edge) => [network.tail(edge), network.head(edge)]));
    const strength = Math.min(1.6, 2 * settings.edge_opacity) * (isStatic ? network.frequency[own[0]] : 1);
    // Margins differ, so that hulls which share nodes can be told apart.
    paintHull(context, members, spots, spots.base + 3 + 2.5 * (hyperedge % 4), look.colour(hyperedge), strength);
  }
}

function drawEdges(context, picture, spots) {
  const { network, edges, settings, look, isStatic, overlaid } = picture;
  const hairline = edges.length > 1200 ? 1 / look.pixelRatio : 1.2; // a line of one pixel is drawn far faster
  for (const [layer, own] of overlaid ? grouped(edges, (edge) => network.layers[edge]) : [[null, edges]]) {
    const colour = layer === null ? look.edge : look.layerColour(layer);
    for (const [width, alike] of isStatic ? grouped(own, (edge) => network.staticWidth(network.frequency[edge])) : [[hairline, own]]) {
      strokeEdges(context, picture, spots, alike, colour, settings.edge_opacity, width);
    }
  }
}

function strokeEdges(context, picture, spots, edges, colour, opacity, width) {
  const { network, settings } = picture;
  const { x, y, radius } = spots;
  const arrow = network.directed && settings.arrowheads ? Math.min(spots.base * 0.55 + 1, 7) + 1.2 * width : 0;
  context.strokeStyle = context.fillStyle = colour;
  context.globalAlpha = opacity;
  context.lineWidth = width;
  for (let start = 0; start < edges.length; start += EDGES_PER_STROKE) {
    const [lines, heads] = [new Path2D(), new Path2D()];
    for (const edge of edges.slice(start, start + EDGES_PER_STROKE)) {
      const [a, b] = [network.tail(edge), network.head(edge)];
      const length = Math.hypot(x[b] - x[a], y[b] - y[a]) || 1;
      const [ux, uy] = [(x[b] - x[a]) / length, (y[b] - y[a]) / length];
      const aside = lane(picture, spots, edge);
      const reach = arrow ? radius[b] + 1 : 0;
      const [tipX, tipY] = [x[b] - ux * reach - uy * aside, y[b] - uy * reach + ux * aside];
      lines.moveTo(x[a] - uy * aside, y[a] + ux * aside);
      lines.lineTo(tipX - ux * arrow, tipY - uy * arrow);
      if (!arrow) continue;
      heads.moveTo(tipX, tipY);
      heads.lineTo(tipX - (ux + 0.4 * uy) * arrow, tipY - (uy - 0.4 * ux) * arrow);
      heads.lineTo(tipX - (ux - 0.4 * uy) * arrow, tipY - (uy + 0.4 * ux) * arrow);
    }
    context.stroke(lines);
    if (arrow) context.fill(heads);
  }
}

/** How far to one side an edge runs, so that its reverse and other layers do not hide it. */
function lane({ network, overlaid }, { base }, edge) {
  const layer = overlaid ? network.layers[edge] : 0;
  const middle = network.directed ? -0.7 : overlaid ? (network.layerNames.length - 1) / 2 : 0;
  return (layer - middle) * Math.min(2.6, base / 3);
}

function fillOf({ colours, look }, node) {
  return colours ? look.colour(colours[node]) : look.plainNode;
}

function drawNodes(context, picture, { x, y, radius, base }) {
  const { network, look, ringed } = picture;
  const circle = (node, extra) => {
    context.beginPath();
    context.arc(x[node], y[node], radius[node] + extra, 0, 2 * Math.PI);
  };
  context.globalAlpha = 1;
  context.strokeStyle = look.background;
  context.lineWidth = 1.2;
  for (let node = 0; node < network.n; node++) {
    circle(node, 0);
    context.fillStyle = fillOf(picture, node);
    context.fill();
    if (base > 4) context.stroke();
  }
  context.strokeStyle = look.highlight;
  context.lineWidth = 2.5;
  for (const node of ringed) {
    circle(node, 3);
    context.stroke();
  }
}

function drawLabels(context, picture, { x, y, radius, base }) {
  const { network, settings, look, ringed, box, camera } = picture;
  const inside = base >= 7 && network.longestCaption <= (base >= 11 ? 3 : 2) && !network.sizes;
  const most = settings.labels ? (inside || network.n <= 150 ? network.n : 5 * camera.zoom ** 2) : 0;
  context.font = `${inside ? 600 : 400} ${inside ? Math.min(12, base * 1.15) : 11.5}px ${look.font}`;
  context.textAlign = "center";
  context.textBaseline = "middle";
  context.lineJoin = "round";
  context.lineWidth = 3;
  context.strokeStyle = look.background;
  const taken = [];
  for (const node of new Set([...ringed, ...(most ? network.byImportance : [])])) {
    if (taken.length >= Math.min(most, 200) + ringed.size) break;
    if (Math.abs(x[node] - box.left - box.width / 2) > box.width / 2) continue;
    if (Math.abs(y[node] - box.top - box.height / 2) > box.height / 2) continue;
    const text = network.captions[node];
    if (inside) {
      context.fillStyle = look.inkOn(fillOf(picture, node));
      context.fillText(text, x[node], y[node] + 0.5);
      continue;
    }
    if (network.inTwoRows && base > 4) {
      const outward = Math.sign(network.reference[2 * node + 1]);
      context.save();
      context.translate(x[node], y[node] + outward * (radius[node] + 5));
      context.rotate(-Math.PI / 2);
      Object.assign(context, { fillStyle: look.text, textAlign: outward < 0 ? "left" : "right" });
      context.fillText(text, 0, 0, 90);
      context.restore();
      continue;
    }
    const half = context.measureText(text).width / 2 + 2;
    const at = Math.max(box.left + half, Math.min(x[node], box.left + box.width - half));
    const top = y[node] - radius[node] - (ringed.has(node) ? 11 : 7);
    const collides = (other) => Math.abs(other.at - at) < other.half + half && Math.abs(other.top - top) < 12;
    if (!ringed.has(node) && taken.some(collides)) continue;
    taken.push({ at, top, half });
    context.fillStyle = look.text;
    context.strokeText(text, at, top);
    context.fillText(text, at, top);
  }
}

function pick(picture, spots, px, py) {
  const { network, edges } = picture;
  const { x, y, radius } = spots;
  let [found, nearest] = [null, 4];
  for (let node = 0; node < network.n; node++) {
    const gap = Math.hypot(x[node] - px, y[node] - py) - radius[node];
    if (gap < nearest) [found, nearest] = [{ node }, gap];
  }
  if (found || network.hyperedges) return found;
  for (const edge of edges) {
    const [a, b] = [network.tail(edge), network.head(edge)];
    const aside = lane(picture, spots, edge) / (Math.hypot(x[b] - x[a], y[b] - y[a]) || 1);
    const gap = distanceToSegment(px + (y[b] - y[a]) * aside, py - (x[b] - x[a]) * aside, x[a], y[a], x[b], y[b]);
    if (gap < nearest) [found, nearest] = [{ edge }, gap];
  }
  return found;
}
