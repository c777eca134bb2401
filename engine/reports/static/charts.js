// Charts are drawn once as plain SVG, which then scales with the window and the paper at no cost.

import { element } from "../render/dom.js";
import { unpacked } from "./unpacking.js";

const TEXT = "rgb(1, 2, 3)"; // document.css turns it into the theme's colour
const SLIDE = { width: 1000, height: 560 }; // on a larger screen, text grows with the chart
const MOST_STRETCH = 1.7;
const LEAST_WIDTH = 440; // under this, axes and legends leave no room for the data
const COMPILE_AHEAD = "//# allFunctionsCalledOnLoad\n"; // Chromium then compiles on another core, beside the players
let loading;

function plotly() {
  return (loading ??= (async () => {
    const source = await unpacked(document.getElementById("plotly-source").textContent).blob();
    const src = URL.createObjectURL(new Blob([COMPILE_AHEAD, source], { type: "text/javascript" }));
    await new Promise((onload, onerror) => document.head.append(element("script", { src, onload, onerror })));
    return window.Plotly;
  })());
}

export class Chart {
  drawings = {};

  constructor(figure) {
    this.figure = figure;
    this.content = unpacked(figure.dataset.packed).text();
    plotly();
    this.height = parseFloat(figure.style.getPropertyValue("--height"));
  }

  size(isSlide) {
    const { clientWidth, clientHeight } = this.figure;
    if (!isSlide) return { width: Math.max(clientWidth, LEAST_WIDTH), height: this.height };
    const zoom = Math.max(1, Math.min(innerWidth / SLIDE.width, innerHeight / SLIDE.height));
    // A chart that is taller than its slide is shrunk whole, rather than squeezed.
    const scale = Math.min(zoom, clientWidth / LEAST_WIDTH, (1.15 * clientHeight) / this.height);
    const height = Math.min(clientHeight / scale, MOST_STRETCH * this.height);
    return { width: Math.round(clientWidth / scale), height: Math.round(height) };
  }

  /** Put up the drawing for a slide or for the page, if there is one already. */
  show(isSlide) {
    const svg = this.drawings[isSlide]?.svg;
    if (svg && svg.parentNode !== this.figure) this.figure.replaceChildren(svg);
  }

  async draw(isSlide) {
    const size = this.size(isSlide);
    if (this.drawings[isSlide]?.size === JSON.stringify(size)) return;
    const { data, layout } = JSON.parse(await this.content);
    layout.font = { family: "system-ui, sans-serif", size: 13, ...layout.font, color: TEXT };
    layout.template = { ...layout.template, layout: { yaxis: { ticklabelstandoff: 4, title: { standoff: 12 } }, ...layout.template?.layout } };
    layout.paper_bgcolor = "rgba(0,0,0,0)";
    const text = await (await plotly()).toImage({ data, layout }, { format: "svg", imageDataOnly: true, ...size });
    document.getElementById("js-plotly-tester")?.setAttribute("aria-hidden", true); // where Plotly measures text
    const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
    this.drawings[isSlide] = { svg, size: JSON.stringify(size) };
  }
}
