// The region editor. It keeps its elements between runs of the page, so that typing and dragging
// are never interrupted. Text reaches the page only as text nodes and input values.
const TYPING_PAUSE_MS = 400;
const SHORTCUTS = {
  KeyS: "skip", KeyR: "read", KeyI: "ignore", KeyP: "split", KeyM: "merge",
  KeyW: "draw", KeyX: "delete", KeyO: "whole", KeyT: "tags", KeyN: "note",
};
const HINTS = {
  "": "Click a region to choose it. Drag a corner to move it, double-click an edge to add one, and Alt-click one to remove it. Scroll to zoom, and drag to pan.",
  draw: "Drag a box, or click each corner and press Enter. Esc cancels.",
  split: "Click where the region should be cut. Esc cancels.",
  merge: "Click the region to join it with. Esc cancels.",
};
const MOVING = ["accept", "skip", "delete", "next", "previous", "undo", "draw", "split", "merge"];
const WITHOUT_REGION = ["draw", "whole", "undo", "next", "previous", "complete"];

function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/** As the server decides a line's direction: Arabic, unless it is far the lesser part. */
function directionOf(text, otherwise) {
  const [arabic, latin] = [/[\u0621-\u064a]+/g, /[A-Za-z]+/g].map((script) => text.match(script)?.length ?? 0);
  return arabic ? (latin > 2 * arabic ? "ltr" : "rtl") : latin ? "ltr" : otherwise;
}

function distanceToEdge([x, y], [a, b], [c, d]) {
  const along = ((x - a) * (c - a) + (y - b) * (d - b)) / ((c - a) ** 2 + (d - b) ** 2 || 1);
  const share = Math.min(Math.max(along, 0), 1);
  return Math.hypot(x - a - share * (c - a), y - b - share * (d - b));
}

class Editor {
  constructor(root) {
    Object.assign(this, { root, id: crypto.randomUUID(), sent: 0, waiting: [], typed: {}, mode: "", sketch: [] });
    this.svg = this.find("svg");
    this.fields = Object.fromEntries(["text", "tags", "note"].map((name) => [name, this.find(`[name=${name}]`)]));
    for (const [name, field] of Object.entries(this.fields)) {
      field.oninput = () => this.type(name);
      field.onblur = () => this.flush();
    }
    for (const button of root.querySelectorAll("button")) button.onclick = () => this.act(button.dataset.do);
    this.svg.onpointerdown = (event) => this.press(event);
    this.svg.onpointermove = (event) => this.drag && this.pull(event);
    this.svg.onpointerup = (event) => this.drag && this.release(event);
    this.svg.ondblclick = (event) => this.addCorner(this.at(event));
    this.svg.addEventListener("wheel", (event) => this.zoom(event), { passive: false });
    document.addEventListener("keydown", (event) => this.svg.isConnected && this.key(event), true);
    addEventListener("beforeunload", (event) => {
      this.flush();
      if (this.svg.isConnected && this.waiting.length) event.preventDefault();
    });
    new ResizeObserver(() => this.data && this.draw()).observe(this.svg);
  }

  find(selector) {
    return this.root.querySelector(selector);
  }

  get region() {
    return this.data.regions.find((region) => region.key === this.selected);
  }

  get busy() {
    return this.waiting.some((request) => MOVING.includes(request.action));
  }

  update(data, send) {
    const before = this.data;
    this.send = send;
    this.waiting = this.waiting.filter((request) => request.number > (data.served[this.id] ?? 0));
    const refused = data.refusal?.id[0] === this.id && data.refusal.id[1] !== this.refused;
    const moved = data.move !== before?.move;
    // While a change is on its way, what the server sent is already out of date.
    if (before && !moved && !refused && (this.waiting.length || this.drag || Object.keys(this.typed).length)) {
      return this.show(false);
    }
    this.data = data;
    if (refused) Object.assign(this, { refused: data.refusal.id[1], typed: {} });
    if (moved || refused) Object.assign(this.find(".refusal"), { hidden: !refused, textContent: data.refusal?.text });
    if (data.photo !== before?.photo) {
      const image = this.find("image");
      Object.entries({ href: data.uri, width: data.size[0], height: data.size[1] }).forEach((a) => image.setAttribute(...a));
    }
    if (moved) Object.assign(this, { selected: data.select, view: data.focus ?? [0, 0, ...data.size], mode: "" });
    this.show(true);
    if (moved) this.fields.text.focus({ preventScroll: true });
  }

  request(action, more = {}) {
    const { key, version, points } = this.region ?? {};
    this.waiting.push({ from: this.id, number: ++this.sent, photo: this.data.photo, action, key, version, points, ...more });
    this.send("requests", JSON.parse(JSON.stringify(this.waiting)));
    this.show(false);
  }

  type(name) {
    const field = this.fields[name];
    this.region[name] = this.typed[name] = field.value;
    if (name === "text") field.dir = directionOf(field.value, field.dir);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.flush(), TYPING_PAUSE_MS);
    this.show(false);
  }

  /** Send what was typed, as part of `action`. */
  flush(action = "type") {
    const typed = this.typed;
    this.typed = {};
    if (action !== "type" || Object.keys(typed).length) this.request(action, typed);
  }

  act(action) {
    if (action in this.fields) return this.fields[action].focus();
    if (this.busy || !(this.region || WITHOUT_REGION.includes(action))) return;
    if (action === "accept") return this.flush(action);
    this.flush();
    if (["draw", "split", "merge"].includes(action)) {
      Object.assign(this, { mode: this.mode === action ? "" : action, sketch: [] });
    } else if (action === "whole") this.view = [0, 0, ...this.data.size];
    else if (action === "adopt") this.request("type", { text: this.region.model });
    else if (action === "ignore") this.request(action, { ignored: !this.region.ignored });
    else if (action !== "undo" || this.data.canUndo || this.waiting.length) this.request(action);
    this.show(false);
    this.fields.text.focus({ preventScroll: true });
  }

  key(event) {
    const target = event.composedPath()[0];
    const mine = this.root.contains(target);
    if (event.isComposing || (!mine && target.matches("input, textarea"))) return;
    let action = event.altKey && !event.ctrlKey && SHORTCUTS[event.code];
    if ((event.ctrlKey || event.metaKey) && event.code === "KeyZ") action = "undo";
    if (!target.matches("button, a")) action ||= { Enter: "accept", ArrowDown: "next", ArrowUp: "previous" }[event.key];
    if (event.key === "Escape" && this.mode) action = this.mode;
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    if (action === "accept" && this.mode === "draw") this.finishSketch();
    else if (action === "accept" && mine && target !== this.fields.text) this.fields.text.focus();
    else if (!event.repeat || action !== "accept") this.act(action);
  }

  at({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    return [x, y];
  }

  inside(point) {
    return point.map((value, i) => Math.min(Math.max(value, 0), this.data.size[i]));
  }

  press(event) {
    if (event.button || this.busy) return;
    event.preventDefault();
    this.svg.setPointerCapture(event.pointerId);
    const { corner, key } = event.target.dataset;
    this.drag = { from: this.at(event), x: event.clientX, y: event.clientY, key, corner: this.mode ? undefined : corner };
  }

  pull(event) {
    const [drag, here] = [this.drag, this.at(event)];
    drag.far ||= Math.hypot(event.clientX - drag.x, event.clientY - drag.y) > 4;
    if (!drag.far) return;
    if (drag.corner) this.region.points[drag.corner] = this.inside(here);
    else if (this.mode === "draw") {
      const [[left, right], [top, bottom]] = [0, 1].map((i) => [drag.from, here].map((p) => this.inside(p)[i]).sort((a, b) => a - b));
      this.sketch = [[left, top], [right, top], [right, bottom], [left, bottom]];
    } else this.view = this.view.map((edge, i) => edge + drag.from[i % 2] - here[i % 2]);
    this.draw();
  }

  release(event) {
    const { far, corner, key, from } = this.drag;
    const other = this.data.regions.find((region) => region.key === key && key !== this.selected);
    this.drag = null;
    this.flush();
    if (corner && !far && event.altKey && this.region.points.length > 3) {
      this.region.points.splice(corner, 1);
      this.request("reshape");
    } else if (corner && far) this.request("reshape");
    else if (this.mode === "draw") far ? this.finishSketch() : this.sketch.push(this.inside(from));
    else if (far) return;
    else if (this.mode === "split") this.request("split", { points: [from] });
    else if (this.mode === "merge" && other) this.request("merge", { other: [other.key, other.version] });
    else if (other) this.selected = other.key;
    this.show(true);
    this.fields.text.focus({ preventScroll: true });
  }

  finishSketch() {
    if (this.sketch.length > 2) this.request("draw", { points: this.sketch });
    Object.assign(this, { mode: "", sketch: [] });
    this.show(false);
  }

  addCorner(point) {
    const points = this.region?.points;
    if (!points || this.mode) return;
    const distances = points.map((start, i) => distanceToEdge(point, start, points[(i + 1) % points.length]));
    const least = Math.min(...distances);
    if (least * this.svg.getScreenCTM().a > 12) return;
    points.splice(distances.indexOf(least) + 1, 0, this.inside(point));
    this.request("reshape");
  }

  zoom(event) {
    event.preventDefault();
    const [here, factor] = [this.at(event), Math.exp(Math.sign(event.deltaY) * 0.18)];
    this.view = this.view.map((edge, i) => here[i % 2] + (edge - here[i % 2]) * factor);
    this.draw();
  }

  draw() {
    const [left, top, right, bottom] = this.view;
    this.svg.setAttribute("viewBox", `${left} ${top} ${right - left} ${bottom - top}`);
    const outline = (region) => {
      const kind = region.ignored ? "ignored" : region.status === "unchecked" ? "unchecked" : "label";
      const chosen = region.key === this.selected ? " selected" : "";
      return shape("polygon", { points: region.points.flat().join(" "), class: kind + chosen, "data-key": region.key });
    };
    const r = 6 / (this.svg.getScreenCTM()?.a || 1);
    const corners = this.mode === "draw" ? this.sketch : (this.region?.points ?? []);
    this.find(".regions").replaceChildren(...this.data.regions.map(outline));
    this.find(".predictions").replaceChildren(...this.data.predictions.map((p) => shape("polygon", { points: p.flat().join(" ") })));
    this.find(".handles").replaceChildren(...corners.map(([cx, cy], i) => shape("circle", { cx, cy, r, "data-corner": i })));
    this.find(".sketch").setAttribute("points", this.mode === "draw" ? this.sketch.flat().join(" ") : "");
  }

  show(fill) {
    const { region, data, mode } = this;
    for (const [name, field] of Object.entries(this.fields)) {
      Object.assign(field, { disabled: !region, readOnly: this.busy });
      if (fill && field.value.trim() !== (region?.[name] ?? "")) field.value = region?.[name] ?? "";
    }
    if (fill && region) this.fields.text.dir = region.direction;
    for (const button of this.root.querySelectorAll("button")) {
      const action = button.dataset.do;
      button.disabled = action === "undo" ? !data.canUndo : !region && !WITHOUT_REGION.includes(action);
      button.ariaPressed = action === mode || (action === "ignore" && region?.ignored) ? "true" : null;
    }
    const was = region?.first_text && region.first_text !== region.text ? `It was \u2068${region.first_text}\u2069.` : "";
    const status = { imported: "Imported label.", checked: "Checked.", unchecked: "Not checked yet." }[region?.status];
    const about = region ? [status, region.skipped ? "Skipped." : "", was, region.doubts] : ["Click a region, or draw one."];
    this.find(".about").textContent = about.join(" ");
    const adopt = this.find("[data-do=adopt]");
    adopt.hidden = !region?.model || [region.text, region.first_text].includes(region.model) || region.model.includes("\ufffd");
    adopt.textContent = `Use the model's text: \u2068${region?.model}\u2069`;
    this.find("[data-do=complete]").hidden = data.labelled;
    this.find(".hint").textContent = HINTS[mode];
    this.find(".saved").textContent = this.waiting.length || Object.keys(this.typed).length ? "Saving…" : "All edits are saved.";
    mode ? (this.svg.dataset.mode = mode) : delete this.svg.dataset.mode;
    this.draw();
  }
}

export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".editor");
  (root.editor ??= new Editor(root)).update(data, setStateValue);
}
