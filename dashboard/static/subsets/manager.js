import { element } from "../../render/dom.js";

const RESEND_MS = 2500;
const LABELLED_CELLS = 8;

/** The exploration tree, and under it the attributes to slice by. */
export default function (parent) {
  const tree = element("ul", { class: "tree", "aria-label": "Exploration tree" });
  const heading = element("div", { class: "heading" });
  const attributes = element("div", { class: "attributes" });
  const sheet = element("link", { rel: "stylesheet", href: new URL("manager.css", import.meta.url) });
  const root = element("div", { class: "manager", hidden: true }, tree, heading, attributes);
  sheet.addEventListener("load", () => (root.hidden = false));
  parent.append(sheet, root);

  let component, drawn, current;
  let waiting = [];
  let number = 0;
  let timer;
  const send = () => waiting.length && component.setTriggerValue("actions", waiting);

  function act(kind, key, value) {
    number = Math.max(Date.now(), number + 1, component.data.handled + 1);
    waiting = [...waiting, { number, kind, key, value }];
    root.setAttribute("aria-busy", "true");
    send();
    // A trigger can get lost, so what has not been acknowledged goes again.
    clearInterval(timer);
    timer = setInterval(send, RESEND_MS);
  }

  return {
    update(latest) {
      component = latest;
      const { handled, ...data } = latest.data;
      waiting = waiting.filter((action) => action.number > handled);
      root.setAttribute("aria-busy", waiting.length > 0);
      if (JSON.stringify(data) === drawn) return;
      drawn = JSON.stringify(data);

      const focused = parent.activeElement?.getAttribute("aria-label");
      tree.replaceChildren(...data.nodes.map((node) => nodeRow(node, act)));
      heading.replaceChildren(
        element("span", { class: "name" }, "Slice ", element("b", {}, data.target), " by"),
        element("span", { title: "Entropy over its greatest possible value: 1 when all bins are equally full" }, "Uniformity"),
        element("span", { title: "Bins whose counts lie beyond 1.5 interquartile ranges" }, "Outliers"),
      );
      attributes.replaceChildren(...data.attributes.map((attribute) => attributeRow(attribute, act)));
      const buttons = [...root.querySelectorAll("button")];
      if (focused) buttons.find((each) => each.getAttribute("aria-label") === focused)?.focus({ preventScroll: true });
      const row = tree.querySelector(".current");
      if (row && row.dataset.key !== current) tree.scrollTop = row.offsetTop + row.offsetHeight - tree.clientHeight + 4;
      current = row?.dataset.key;
    },
    destroy() {
      clearInterval(timer);
      sheet.remove();
      root.remove();
    },
  };
}

function nodeRow(node, act) {
  const button = (label, text, onclick, more = {}) =>
    element("button", { "aria-label": `${label} ${node.name}`, title: label, onclick, ...more }, text);
  const toggle = (label, kind, pressed) =>
    button(label, label, () => act(kind, node.key), { class: `toggle ${kind}`, "aria-pressed": String(pressed) });
  const name = button("Go to", node.name, () => act("focus", node.key), { class: "name", title: node.name });
  const works = node.kind !== "table" && !node.broken;
  const row = element(
    "li",
    { class: node.current ? "current" : "", "data-key": node.key, "aria-current": node.current && "true" },
    element(
      "div",
      { class: "line" },
      name,
      element("span", { class: "size" }, node.size),
      works && node.kind === "slice" && toggle("Project", "project", node.projected),
      works && node.kind === "group" && button("Rename", "✎", () => rename(name, node, act), { class: "icon" }),
      works && toggle("Compare", "compare", node.compared),
      node.kind !== "table" && button("Remove", "×", () => act("remove", node.key), { class: "icon" }),
    ),
    node.broken ? element("div", { class: "broken" }, node.broken) : works && rectangles(node, act),
    node.undrawn > 0 && element("div", { class: "size" }, `and ${node.undrawn.toLocaleString("en")} more`),
  );
  row.style.marginLeft = `${Math.min(node.depth, 8) * 9}px`;
  row.style.setProperty("--node", node.colour);
  return row;
}

function rectangles(node, act) {
  const anyChosen = node.cells.some((cell) => cell[3]);
  const cells = node.cells.map(([label, records, colour, chosen]) => {
    const cell = element(
      "span",
      {
        title: `${label}: ${records.toLocaleString("en")} records`,
        class: chosen ? "chosen" : anyChosen && "passed",
        onclick: () => (node.kind === "slice" ? act("pick", node.key, label) : act("focus", node.key)),
      },
      node.cells.length <= LABELLED_CELLS && label,
    );
    cell.style.background = colour;
    return cell;
  });
  const strip = element("div", { class: cells.length > 80 ? "cells many" : "cells" }, ...cells);
  strip.style.gridTemplateColumns = `repeat(${Math.min(cells.length, 80)}, minmax(0, 64px))`;
  return strip;
}

function rename(name, node, act) {
  const box = element("input", { value: node.name, maxlength: 200, "aria-label": "New name" });
  box.addEventListener("keydown", (event) => {
    event.stopPropagation(); // or the page takes letters for its shortcuts
    if (event.key === "Escape") box.value = node.name;
    if (event.key === "Escape" || event.key === "Enter") box.blur();
  });
  box.addEventListener("blur", () => {
    if (box.value !== node.name) act("rename", node.key, box.value);
    setTimeout(() => box.replaceWith(name));
  });
  name.replaceWith(box);
  box.select();
}

function attributeRow({ attribute, bins, uniformity, outliers, colour, bars }, act) {
  const histogram = element("span", { class: "histogram" });
  for (const height of bars) {
    const bar = histogram.appendChild(element("i"));
    bar.style.cssText = `height: ${100 * height}%; background: ${colour}`;
  }
  return element(
    "button",
    { "aria-label": `Slice by ${attribute}`, disabled: bins === 0, onclick: () => act("slice", null, attribute) },
    histogram,
    element("span", { class: "name", title: attribute }, attribute, element("small", {}, ` ${bins}`)),
    element("span", {}, uniformity.toFixed(4)),
    element("span", {}, String(outliers)),
  );
}
