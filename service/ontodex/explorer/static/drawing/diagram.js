// The frame of a diagram: its size, pan and zoom, the keyboard, and saving it as SVG.

import { download, fill, h, s } from "../dom.js";
import { button } from "../parts/controls.js";

const MARGIN = 20;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const SAVED_STYLES = `fill fill-opacity stroke stroke-width stroke-opacity stroke-dasharray
  stroke-linejoin stroke-linecap opacity paint-order font-family font-size font-weight font-style
  text-anchor`.split(/\s+/);

/** A part of a diagram that can be chosen by pointer or keyboard. */
export function item(label, choose, attributes, ...children) {
  const onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    choose();
  };
  // D3 prevents the click that ends a drag.
  const onclick = (event) => event.defaultPrevented || choose();
  const own = { role: "button", tabindex: -1, "aria-label": label, onclick, onkeydown };
  return s("g.item", { ...own, ...attributes }, s("title", label), children);
}

/**
 * `draw(width, height)` gives the content, and runs again when the room changes. A `zoomable`
 * diagram is fitted into that room. Any other scrolls if it is taller.
 */
export function diagram(name, draw, { zoomable = false, caption } = {}) {
  const content = s("g");
  const svg = s("svg", { role: "group", "aria-label": name }, content);
  const room = h(zoomable ? "div.room.zoomable" : "div.room", svg);
  const camera = zoomable ? panAndZoom(svg, content) : null;
  let drawn = "";
  new ResizeObserver(() => {
    const { clientWidth: width, clientHeight: height } = room;
    if (!width || drawn === `${width} ${height}`) return;
    drawn = `${width} ${height}`;
    fill(content, draw(width - 2 * MARGIN, height - 2 * MARGIN));
    content.querySelector(".item")?.setAttribute("tabindex", 0);
    const box = content.getBBox();
    svg.setAttribute("height", zoomable ? height : box.y + box.height + 2 * MARGIN - 1);
    if (camera) camera.fit();
    else content.setAttribute("transform", `translate(${MARGIN} ${MARGIN})`);
  }).observe(room);
  svg.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ARROWS) {
      event.preventDefault();
      step(content, event.target, ARROWS[event.key], camera);
    } else camera?.keys[event.key]?.();
  };
  const zoomButtons = camera && [
    button("+", camera.keys["+"], { "aria-label": "Zoom in" }),
    button("−", camera.keys["-"], { "aria-label": "Zoom out" }),
    button("Fit", camera.fit),
  ];
  const save = button("Save SVG", () => download(`${name.toLowerCase()}.svg`, asFile(content)));
  return h("figure.diagram", room, h("figcaption", h("div", caption), zoomButtons, save));
}

function panAndZoom(svg, content) {
  const apply = () =>
    content.setAttribute("transform", `translate(${zoom.translate()}) scale(${zoom.scale()})`);
  const zoom = d3.behavior.zoom().scaleExtent([0.05, 4]).on("zoom", apply);
  d3.select(svg).call(zoom).on("dblclick.zoom", null);
  const middle = () => [svg.clientWidth / 2, svg.clientHeight / 2];
  const centreOn = (point, scale) => {
    zoom.scale(scale).translate(middle().map((at, axis) => at - point[axis] * zoom.scale()));
    apply();
  };
  const pointAt = (place) => place.map((at, axis) => (at - zoom.translate()[axis]) / zoom.scale());
  const by = (factor) => () => centreOn(pointAt(middle()), zoom.scale() * factor);
  const fit = () => {
    const { x, y, width, height } = content.getBBox();
    const [across, down] = middle().map((half) => 2 * (half - MARGIN));
    centreOn([x + width / 2, y + height / 2], Math.min(across / width, down / height, 1.3));
  };
  const reveal = (element) => {
    const [own, frame] = [element.getBoundingClientRect(), svg.getBoundingClientRect()];
    const place = [own.x + own.width / 2 - frame.x, own.y + own.height / 2 - frame.y];
    const isOut = place.some((at, axis) => at < 0 || at > 2 * middle()[axis]);
    if (isOut) centreOn(pointAt(place), zoom.scale());
  };
  return { fit, reveal, keys: { "+": by(1.4), "=": by(1.4), "-": by(1 / 1.4), 0: fit } };
}

/** Moves the focus to the nearest item in a direction. A diagram is a single tab stop. */
function step(content, from, [dx, dy], camera) {
  const centre = (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };
  const [x0, y0] = centre(from);
  let [best, least] = [null, Infinity];
  for (const other of content.querySelectorAll(".item")) {
    const [x, y] = centre(other);
    const ahead = (x - x0) * dx + (y - y0) * dy;
    const cost = ahead + 2 * Math.abs((x - x0) * dy + (y - y0) * dx);
    if (ahead > 1 && cost < least) [best, least] = [other, cost];
  }
  if (!best) return;
  content.querySelector("[tabindex='0']").setAttribute("tabindex", -1);
  best.setAttribute("tabindex", 0);
  best.focus({ preventScroll: Boolean(camera) });
  camera?.reveal(best);
}

/** The file has no style sheet, so each element carries the styles in which it differs. */
function asFile(content) {
  const copy = content.cloneNode(true);
  const copies = [copy, ...copy.querySelectorAll("*")];
  [content, ...content.querySelectorAll("*")].forEach((original, at) => {
    const [own, above] = [original, original.parentNode].map((one) => getComputedStyle(one));
    for (const name of ["style", "class", "tabindex", "role"]) copies[at].removeAttribute(name);
    for (const name of SAVED_STYLES) {
      const value = own.getPropertyValue(name);
      if (!at || value !== above.getPropertyValue(name)) copies[at].setAttribute(name, value);
    }
  });
  const box = content.getBBox();
  copy.setAttribute("transform", `translate(${MARGIN - box.x} ${MARGIN - box.y})`);
  const [width, height] = [box.width, box.height].map((side) => Math.ceil(side + 2 * MARGIN));
  const paper = getComputedStyle(content.closest("figure")).backgroundColor;
  const size = { width, height, viewBox: `0 0 ${width} ${height}` };
  const file = s("svg", size, s("rect", { width, height, fill: paper }), copy);
  // XML has no way to write these characters.
  const text = new XMLSerializer()
    .serializeToString(file)
    .replace(/[\0-\b\v\f\x0e-\x1f\ufffe\uffff]/g, " ");
  return new Blob([text], { type: "image/svg+xml" });
}
