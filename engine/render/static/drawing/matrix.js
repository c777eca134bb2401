// The adjacency matrix views. `drawMatrix` paints one panel and returns what is under a point of it.

export function drawMatrix(context, picture) {
  const { network, settings, edges, colours, groups, look, box, camera, isStatic, overlaid } = picture;
  const { n, rank } = network;
  const { gutter, lettering } = picture.rules.matrixNames(picture);
  const side = Math.max(Math.min(box.width, box.height) - gutter - 16, 10);
  const cell = (side * camera.zoom) / n;
  const [left, top] = [camera.screenX(box, (gutter - side) / 2), camera.screenY(box, (gutter - side) / 2)];
  const gap = cell > 6 ? 1 : 0;
  const cellsOf = (a, b) => (network.directed ? [[a, b]] : [[a, b], [b, a]]);
  const corner = (a, b) => [left + rank[b] * cell, top + rank[a] * cell];

  context.globalAlpha = 1;
  context.fillStyle = look.panel;
  context.fillRect(left, top, n * cell, n * cell);
  context.globalAlpha = 0.14;
  for (const node of [...picture.ringed, ...picture.hoveredNodes]) {
    context.fillStyle = picture.ringed.has(node) ? look.highlight : look.neutral;
    context.fillRect(left, top + rank[node] * cell, n * cell, cell);
    context.fillRect(left + rank[node] * cell, top, cell, n * cell);
  }

  const marked = new Set(picture.marked);
  const strips = overlaid ? network.layerNames.length : 1;
  const strip = (cell - gap) / strips;
  const [width, height] = [strip, cell - gap].map((side) => Math.max(side, look.pixel));
  let colour, alpha; // setting either costs more than a cell, and neighbours mostly share them
  for (const edge of edges) {
    const [a, b] = [network.tail(edge), network.head(edge)];
    const within = colours && groups && !network.legend.length && groups[a] >= 0 && groups[a] === groups[b];
    const usual = overlaid ? look.layerColour(network.layers[edge]) : within ? look.colour(groups[a]) : look.text;
    const dimmed = marked.has(edge) ? 1 : Math.min(1, settings.edge_opacity * (usual === look.text ? 1.1 : 2));
    if (colour !== (colour = marked.has(edge) ? look.highlight : usual)) context.fillStyle = colour;
    if (alpha !== (alpha = isStatic ? network.frequency[edge] : dimmed)) context.globalAlpha = alpha;
    const inset = overlaid ? network.layers[edge] * strip : 0;
    context.fillRect(left + rank[b] * cell + inset, top + rank[a] * cell, width, height);
    if (!network.directed) context.fillRect(left + rank[a] * cell + inset, top + rank[b] * cell, width, height);
  }

  context.globalAlpha = 1;
  context.strokeStyle = look.highlight;
  context.lineWidth = 2;
  for (const [a, b] of settings.highlight_edges) {
    for (const pair of cellsOf(network.index.get(a), network.index.get(b))) {
      context.strokeRect(...corner(...pair), cell - gap, cell - gap);
    }
  }
  drawMargins(context, picture, { left, top, cell, gutter }, lettering(cell));

  const pick = (px, py) => {
    const [a, b] = [py - top, px - left].map((offset) => network.order[Math.floor(offset / cell)]);
    if (a === undefined || b === undefined || a === b) return (a ?? b) === undefined ? null : { node: a ?? b };
    const [edge] = network.joining(edges, [[network.labels[a], network.labels[b]]]);
    return edge === undefined ? null : { edge };
  };
  return { pick, grid: { left, top, cell } };
}

/** Each node's colour and label, beside its row and above its column. They stay in sight under zoom. */
function drawMargins(context, { network, rules, colours, look, box, ringed }, grid, { all, size, text: textOf }) {
  const { cell, gutter } = grid;
  const [left, top] = [Math.max(grid.left, box.left + gutter), Math.max(grid.top, box.top + gutter)];
  context.fillStyle = look.background;
  context.fillRect(box.left, box.top, left - box.left, box.height);
  context.fillRect(box.left, box.top, box.width, top - box.top);
  network.order.forEach((node, place) => {
    const [x, y] = [grid.left + place * cell, grid.top + place * cell];
    const [hasRow, hasColumn] = [y + cell / 2 >= top, x + cell / 2 >= left];
    if (colours) {
      context.fillStyle = look.colour(colours[node]);
      if (hasRow) context.fillRect(left - 6, y, 4, cell);
      if (hasColumn) context.fillRect(x, top - 6, cell, 4);
    }
    if (!ringed.has(node) && !all) return;
    const text = textOf(node);
    context.fillStyle = ringed.has(node) ? look.highlight : look.text;
    if (hasRow) rules.write(context, look, text, left - 9, y + cell / 2, { size, align: "right" });
    if (!hasColumn) return;
    const upright = rules.widthOf(context, look, text, size) <= cell;
    context.save();
    context.translate(x + cell / 2, top - (upright ? 15 : 9));
    context.rotate(upright ? 0 : -Math.PI / 2);
    rules.write(context, look, text, 0, 0, { size, align: upright ? "center" : "left" });
    context.restore();
  });
}
