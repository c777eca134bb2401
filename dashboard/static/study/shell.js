import { element } from "../../render/dom.js";

/** The study's root element in `parent`, hidden until its style sheet is there. */
export function shell(parent, ...children) {
  const root = element("div", { class: "study", style: "visibility: hidden" }, ...children);
  const show = () => root.removeAttribute("style");
  const href = new URL("study.css", import.meta.url);
  parent.append(element("link", { rel: "stylesheet", href, onload: show, onerror: show }), root);
  return root;
}

/** The researcher's Markdown, which the server has turned into HTML with all raw HTML escaped. */
export function prose(html) {
  const made = element("div", { class: "prose" });
  made.innerHTML = html;
  for (const link of made.querySelectorAll("a")) Object.assign(link, { target: "_blank", rel: "noreferrer" });
  return html ? made : null;
}
