// Streamlit sets the --st-* colours, and so does the exported page.

export const STYLES = `
:host { display: block; height: 100%; }
* { box-sizing: border-box; }
[hidden] { display: none !important; }
.player {
  --background: var(--st-background-color, #fff);
  --panel: var(--st-secondary-background-color, #f3f5f8);
  --text: var(--st-text-color, #1b2330);
  --border: var(--st-border-color, #dce1e8);
  --accent: var(--st-primary-color, #2b7bd0);
  display: flex; flex-direction: column; height: 100%; padding: 6px 10px 8px; gap: 4px;
  border: 1px solid var(--border); border-radius: 10px; background: var(--background); color: var(--text);
  font: 13.5px/1.3 var(--st-font, system-ui, sans-serif); accent-color: var(--accent);
}
.stage { position: relative; flex: 1 1 var(--player-height, 400px); min-height: 220px; overflow: hidden; }
canvas { position: absolute; inset: 0; width: 100%; height: 100%; touch-action: pan-y; border-radius: 6px; outline-offset: -2px; }
canvas.zoomed { touch-action: none; cursor: grab; }
canvas.pointing { cursor: pointer; }
:focus-visible { outline: 2px solid var(--accent); }
.row { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 6px; }
.transport, .top { flex-wrap: nowrap; gap: 2px; }
.top > :is(select, input) { margin-right: 4px; min-width: 0; }
.spring, .transport > input { flex: 1; min-width: 0; }
.counter { min-width: 4.6em; text-align: right; white-space: nowrap; }
.counter, .value { font-variant-numeric: tabular-nums; }
.slider { display: flex; flex: 1 1 190px; max-width: 300px; align-items: center; gap: 6px; white-space: nowrap; }
.slider input { flex: 1; width: 50px; }
.value { width: 2.7em; opacity: 0.75; }
.more { display: grid; gap: 6px; padding-top: 6px; border-top: 1px solid var(--border); }
button, select, input[type="search"] {
  height: 28px; padding: 0 10px; border: 1px solid var(--border); border-radius: 7px;
  background: var(--background); color: inherit; font: inherit;
}
input[type="search"] { width: 132px; }
button, select, input[type="range"] { cursor: pointer; }
input[type="range"] { appearance: none; height: 20px; margin: 0 4px; background: linear-gradient(var(--border) 0 0) center / 100% 5px no-repeat; }
input::-webkit-slider-thumb { appearance: none; width: 15px; height: 15px; border-radius: 50%; background: var(--accent); }
input::-moz-range-thumb { width: 15px; height: 15px; border: 0; border-radius: 50%; background: var(--accent); }
button:hover:enabled { border-color: var(--accent); }
:disabled { cursor: not-allowed; opacity: 0.5; }
.chip { border-radius: 14px; }
.plain { border-color: transparent; text-decoration: underline dotted; text-underline-offset: 3px; }
.icon { display: grid; flex: none; place-items: center; width: 30px; height: 30px; padding: 0; border-color: transparent; }
.icon svg { width: 20px; height: 20px; fill: currentColor; }
.icon[data-control="playing"] { border-radius: 50%; margin-right: 4px; background: var(--accent); color: #fff; }
[aria-pressed="true"] { border-color: var(--accent); background: color-mix(in srgb, var(--accent) 16%, transparent); }
.legend { display: flex; flex-wrap: wrap; justify-content: center; gap: 0 14px; font-size: 12.5px; }
.legend:empty, .status:empty { display: none; }
.legend i { display: inline-block; margin-right: 5px; vertical-align: middle; }
.dot { width: 10px; height: 10px; border-radius: 50%; }
.cell { width: 12px; height: 12px; }
.line { width: 18px; height: 3px; }
.status, .tooltip { position: absolute; padding: 3px 8px; border-radius: 6px; background: var(--panel); pointer-events: none; }
.status { left: 0; bottom: 0; }
.tooltip { max-width: 260px; border: 1px solid var(--border); overflow-wrap: anywhere; }
@media (pointer: coarse) { button, select, input[type="search"], .icon { height: 36px; } .icon { width: 36px; } }
`;
