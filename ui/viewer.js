// Draws one panel on a canvas. All panels share a zoom and a cursor, and the pictures that several
// of them need. Data reaches the page only as text nodes and canvas calls.
const stage = (window.lafitaStage ??= { shared: {}, panels: new Set(), zoom: null, cursor: null });
const LABELS_AT_MOST = 14;
const RESTING_PHOTO = 0.55;

const redrawAll = () => stage.panels.forEach((draw) => draw());
const FONT = '"Lafita Kai", sans-serif';
document.fonts.onloadingdone = redrawAll;

/** A picture from a data URI, and its cells once they are asked for. */
function picture(uri) {
  const image = Object.assign(new Image(), { src: uri });
  let cells;
  const read = () => {
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    return context.getImageData(0, 0, image.width, image.height);
  };
  return { image, ready: image.decode(), cells: () => (cells ??= read()) };
}

function probes(list) {
  return list.map((probe) => ({ ...probe, picture: picture(probe.uri) }));
}

function probeText({ name, low, high, format, picture }, x, y) {
  if (!picture.image.complete) return null;
  const { data, width, height } = picture.cells();
  const level = data[4 * (Math.floor(y * height) * width + Math.floor(x * width))];
  const value = low + (level / 255) * (high - low);
  if (format === "percent") return `${name}: ${Math.round(100 * value)}%`;
  if (format === "count") return level ? `${name}: ${Math.round(value)}` : null;
  if (format === "distance" && !level) return null;
  return `${name}: ${value.toFixed(1)}`;
}

/** The layer as it is after `step` steps, with the cells of that step lit. */
function frame({ before, after, order, lit }, step) {
  const { width, height, data: steps } = order.cells();
  const words = (cells) => new Uint32Array(cells.data.buffer);
  const [from, to, cells] = [words(before.cells()), words(after.cells()), new ImageData(width, height)];
  const out = words(cells);
  for (let i = 0; i < out.length; i++) {
    const at = steps[4 * i];
    out[i] = at && at === step && lit ? 0xffffffff : at && at <= step ? to[i] : from[i];
  }
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext("2d").putImageData(cells, 0, 0);
  return canvas;
}

function outline(points) {
  const path = new Path2D();
  for (let i = 0; i < points.length; i += 2) path.lineTo(points[i], points[i + 1]);
  path.closePath();
  return path;
}

function drawLabels(context, shapes, toCanvas, width, height) {
  const placed = shapes
    .filter((shape) => shape.always)
    .map((shape) => [shape.text, ...toCanvas(shape.points[0], shape.points[1])])
    .filter(([, x, y]) => x >= 0 && y >= 0 && x <= width && y <= height);
  context.font = `11px ${FONT}`;
  const taken = [];
  for (const [text, x, y] of placed.slice(0, LABELS_AT_MOST)) {
    const size = context.measureText(text).width + 6;
    const [left, top] = [Math.min(x, width - size), Math.max(y - 16, 0)];
    if (taken.some(([l, t, s]) => left < l + s && l < left + size && Math.abs(t - top) < 15)) continue;
    taken.push([left, top, size]);
    context.fillStyle = "rgb(70 70 78 / 90%)";
    context.fillRect(left, top, size, 15);
    context.fillStyle = "white";
    context.fillText(text, left + 3, top + 11);
  }
}

function drawCaptions(context, shapes, toCanvas) {
  for (const { text: whole, points, colour } of shapes.filter((shape) => shape.captioned)) {
    const [[left, top], [right, bottom]] = [0, 4].map((i) => toCanvas(points[i], points[i + 1]));
    const room = Math.max(right - left, 0.7 * (bottom - top));
    // A caption is a name and then a figure, which is left out where both would not fit.
    const both = room > 3.6 * 11;
    const [text, size] = both ? [whole, Math.min(room / 3.6, 22)] : [whole.split(" ")[0], Math.min(0.6 * room, 14)];
    if (size < 7) continue;
    context.font = `${size}px ${FONT}`;
    const y = Math.max(top - 1.25 * size, 0);
    context.fillStyle = colour;
    context.fillRect(left, y, context.measureText(text).width + 2, 1.25 * size);
    context.fillStyle = "white";
    context.fillText(text, left + 1, y + size);
  }
}

function showKey(element, key) {
  element.replaceChildren(
    ...key.map(([name, colour, outlined]) => {
      const [item, swatch] = ["span", "i"].map((tag) => document.createElement(tag));
      swatch.style[outlined ? "borderColor" : "background"] = colour;
      swatch.className = outlined ? "outlined" : "";
      item.append(swatch, name);
      return item;
    }),
  );
}

/** Wires up the slider and its button. Gives a function that stops playing. */
function play(root, { captions, start }, show) {
  const [slider, button, output] = ["input", "button", "output"].map((s) => root.querySelector(s));
  let timer;
  const go = (step) => {
    slider.value = step;
    output.textContent = captions[step];
    show(step);
  };
  const stop = () => {
    timer = clearInterval(timer);
    button.textContent = "Play";
  };
  slider.max = captions.length - 1;
  slider.oninput = () => (stop(), go(slider.valueAsNumber));
  button.onclick = () => {
    if (timer) return stop();
    button.textContent = "Pause";
    go(0);
    const next = () => (slider.value === slider.max ? stop() : go(slider.valueAsNumber + 1));
    timer = setInterval(next, Math.min(700, 4000 / captions.length));
  };
  stop();
  go(start);
  return stop;
}

function mount(root, data, report) {
  const [canvas, tip] = [root.querySelector("canvas"), root.querySelector(".tip")];
  const context = canvas.getContext("2d");
  const shapes = data.shapes.map((shape) => ({ ...shape, path: outline(shape.points) }));
  const own = probes(data.probes);
  const [photoWidth, photoHeight] = data.size;
  let layer, drag, stop, live = true;

  const view = () => {
    const [left, top, right, bottom] = stage.zoom?.key === data.view ? stage.zoom.box : [0, 0, ...data.size];
    const scale = Math.min(canvas.clientWidth / (right - left), canvas.clientHeight / (bottom - top));
    const x = (canvas.clientWidth - scale * (left + right)) / 2;
    const y = (canvas.clientHeight - scale * (top + bottom)) / 2;
    return { scale, x, y, toCanvas: (u, v) => [x + scale * u, y + scale * v] };
  };
  const toPhoto = ({ offsetX, offsetY }) => {
    const { scale, x, y } = view();
    return [(offsetX - x) / scale, (offsetY - y) / scale];
  };

  const draw = () => {
    const [width, height, ratio] = [canvas.clientWidth, canvas.clientHeight, devicePixelRatio];
    if (!width) return;
    const { scale, x, y, toCanvas } = view();
    Object.assign(canvas, { width: width * ratio, height: height * ratio });
    context.setTransform(ratio * scale, 0, 0, ratio * scale, ratio * x, ratio * y);
    const photo = stage.shared.photo;
    if (data.photo && photo?.view === data.view && photo.picture.image.complete) {
      context.globalAlpha = data.photo === "dim" ? RESTING_PHOTO : 1;
      context.imageSmoothingQuality = "high";
      context.drawImage(photo.picture.image, 0, 0, ...data.size);
      context.globalAlpha = 1;
    }
    if (layer) {
      context.imageSmoothingEnabled = (ratio * scale * photoWidth) / layer.width < 2;
      context.drawImage(layer, 0, 0, ...data.size);
    }
    context.lineWidth = 1.5 / scale;
    for (const { path, colour, filled } of shapes) {
      Object.assign(context, { strokeStyle: colour, fillStyle: `${colour}99` });
      if (filled) context.fill(path);
      context.stroke(path);
    }
    context.setTransform(ratio, 0, 0, ratio, 0, 0);
    drawLabels(context, shapes, toCanvas, width, height);
    drawCaptions(context, shapes, toCanvas);
    context.strokeStyle = "white";
    context.lineWidth = 1;
    if (drag?.to) {
      const [[a, b], [c, d]] = [toCanvas(...drag.from), toCanvas(...drag.to)];
      context.strokeRect(a, b, c - a, d - b);
    }
    canvas.dataset.scale = scale;
    follow();
  };
  const follow = () => {
    const mark = root.querySelector(".cursor");
    mark.hidden = !stage.cursor || !tip.hidden;
    if (stage.cursor) mark.style.translate = view().toCanvas(...stage.cursor).map((v) => `${v}px`).join(" ");
  };
  draw.follow = follow;

  const holds = (shape, [u, v]) => (context.resetTransform(), context.isPointInPath(shape.path, u, v));
  const describe = (event, [u, v]) => {
    const inside = u >= 0 && v >= 0 && u < photoWidth && v < photoHeight;
    const all = inside ? [...(stage.shared[data.values]?.probes ?? []), ...own] : [];
    const lines = [
      ...shapes.filter((shape) => shape.text && holds(shape, [u, v])).map((s) => s.text),
      ...all.map((probe) => probeText(probe, u / photoWidth, v / photoHeight)),
      inside && `x ${Math.floor(u)}, y ${Math.floor(v)}`,
    ].filter(Boolean);
    tip.replaceChildren(...lines.map((textContent) => Object.assign(document.createElement("div"), { textContent, dir: "auto" })));
    tip.hidden = !lines.length;
    const flip = event.clientX + tip.offsetWidth + 30 > innerWidth;
    tip.style.left = `${event.clientX + (flip ? -tip.offsetWidth - 14 : 14)}px`;
    tip.style.top = `${Math.min(event.clientY + 14, innerHeight - tip.offsetHeight - 4)}px`;
  };
  const point = (cursor) => {
    stage.cursor = cursor;
    stage.panels.forEach((panel) => panel.follow());
  };
  const zoomTo = (box) => {
    stage.zoom = box && { key: data.view, box };
    redrawAll();
  };

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    drag = { from: toPhoto(event), pans: event.shiftKey && stage.zoom?.key === data.view };
  };
  canvas.onpointermove = (event) => {
    const here = toPhoto(event);
    if (drag?.pans) zoomTo(stage.zoom.box.map((edge, i) => edge + drag.from[i % 2] - here[i % 2]));
    else if (drag) (drag.to = here), draw();
    else describe(event, here), point(here);
  };
  canvas.onpointerup = () => {
    const { from, to } = drag ?? {};
    drag = null;
    if (!to || Math.hypot(to[0] - from[0], to[1] - from[1]) * view().scale < 8) {
      const shape = from && data.clickable ? shapes.findIndex((one) => holds(one, from)) : -1;
      if (shape >= 0) report("clicked", { shape });
      return draw();
    }
    zoomTo([Math.min, Math.max].flatMap((bound) => [0, 1].map((i) => bound(from[i], to[i]))));
  };
  canvas.onpointercancel = () => (drag = null);
  canvas.onpointerleave = () => ((tip.hidden = true), point(null));
  canvas.ondblclick = () => zoomTo(null);

  canvas.style.aspectRatio = 1 / Math.min(Math.max(photoHeight / photoWidth, 0.25), 1.1);
  canvas.style.cursor = data.clickable ? "pointer" : "";
  canvas.ariaLabel = data.title;
  root.querySelector(".note").textContent = data.note;
  root.querySelector(".player").hidden = !data.player;
  showKey(root.querySelector(".key"), data.key);

  const first = data.layer && picture(data.layer);
  const [after, order] = data.player ? [data.player.after, data.player.order].map(picture) : [];
  const resized = new ResizeObserver(draw);
  // The old picture stays until the new one is decoded, so that a switch does not flicker.
  Promise.all([first, after, order].map((item) => item?.ready)).then(() => {
    if (!live) return;
    layer = first?.image;
    stage.panels.add(draw);
    resized.observe(canvas);
    if (!data.player) return;
    const last = data.player.captions.length - 1;
    stop = play(root, data.player, (step) => {
      layer = frame({ before: first, after, order, lit: data.player.lit && step < last }, step);
      draw();
    });
  });
  return () => {
    live = false;
    stop?.();
    resized.disconnect();
    stage.panels.delete(draw);
  };
}

export default function ({ data, parentElement, setTriggerValue }) {
  if (data.share) {
    const item = { view: data.view, probes: probes(data.probes), picture: data.uri && picture(data.uri) };
    stage.shared[data.share] = item;
    const focus = data.focus && `${data.view} ${data.focus}`;
    if (focus && focus !== stage.focus) stage.zoom = { key: data.view, box: data.focus };
    if (data.uri) stage.focus = focus;
    item.picture?.ready.then(redrawAll);
    return;
  }
  parentElement.unmount?.();
  parentElement.unmount = mount(parentElement, data, setTriggerValue);
  return () => parentElement.unmount();
}
