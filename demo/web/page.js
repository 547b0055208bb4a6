// Joins the demo to its page. The other side is `platform/browser.rs`. Miniquad's gl.js does the
// drawing and the input, and owns the globals `canvas`, `importObject`, `wasm_memory` and
// `wasm_exports`.
"use strict";

// Any other key of the query is ignored, as links often gain some on their way.
const OPTIONS = ["scene", "units", "seed", "ticks"];
const SWITCHES = ["idle", "paused"];
// As for `--map`.
const MAX_MAP_BYTES = 64 * 2 ** 20;
// As in the program's `controls`.
const NOTCH = 120;
const ZOOM_PER_NOTCH = 1.18;
// What a notch of the wheel scrolls, by a wheel event's `deltaMode`: pixels, lines or pages.
const DELTA_PER_NOTCH = [NOTCH, 3, 1];
// A pinch comes as wheel events with Ctrl, whose pixels add up to −100 ln(scale).
const PINCH_PER_NOTCH = 100 * Math.log(ZOOM_PER_NOTCH);

const query = new URLSearchParams(location.search);
const element = (id) => document.getElementById(id);
const encode = (text) => new TextEncoder().encode(text);
const decode = (bytes) => new TextDecoder().decode(bytes);

function show(id, text) {
  element(id).textContent = text;
  element(id).hidden = false;
}

function hideNotices() {
  for (const notice of element("notices").children) notice.hidden = true;
}

function flags() {
  const isOn = (key) => query.has(key) && !["0", "false"].includes(query.get(key));
  return [
    "throng-demo",
    ...OPTIONS.filter((key) => query.has(key)).map((key) => `--${key}=${query.get(key)}`),
    ...SWITCHES.filter(isOn).map((key) => `--${key}`),
    ...(isOn("record") ? ["--record=game.replay"] : []),
  ];
}

// The messages that wait for the program, by topic.
const outbox = new Map([["arguments", encode(flags().join("\0"))]]);

const receivers = {
  error: (bytes) => show("error", `Error: ${decode(bytes)}`),
  report: (bytes) => show("report", decode(bytes)),
  replay(bytes) {
    const link = element("replay").firstChild;
    URL.revokeObjectURL(link.href);
    link.href = URL.createObjectURL(new Blob([bytes]));
    element("replay").hidden = false;
  },
};

// An address of 2 GiB or more comes as a negative number.
const memory = (address, length) => new Uint8Array(wasm_memory.buffer, address >>> 0, length);

Object.assign(importObject.env, {
  page_now_ms: () => performance.now(),
  page_send(topic, topicLength, address, length) {
    receivers[decode(memory(topic, topicLength))](memory(address, length));
  },
  page_peek: (topic, topicLength) => outbox.get(decode(memory(topic, topicLength)))?.length ?? -1,
  page_take(topic, topicLength, address, length) {
    const key = decode(memory(topic, topicLength));
    memory(address, length).set(outbox.get(key));
    outbox.delete(key);
  },
});

async function openMap(file) {
  hideNotices();
  try {
    if (file.size > MAX_MAP_BYTES) throw new Error("a map is at most 64 MiB");
    const bytes = new Uint8Array(await file.arrayBuffer());
    outbox.set("file name", encode(file.name)).set("file", bytes);
  } catch (error) {
    show("error", `Error: ${file.name}: ${error.message}`);
  }
  canvas.focus();
}

// Miniquad takes whole pixels, and a slow swipe sends less than one at a time.
let wheelRemainder = 0;

// This stands in for gl.js's handler, which takes lines, pages and a pinch for pixels of scrolling.
function turnWheel(event) {
  // A notice may scroll. A pinch must not magnify the page, as none on the canvas would undo that.
  if (event.target !== canvas && !event.ctrlKey) return;
  event.preventDefault();
  event.stopPropagation();
  const isPinch = event.ctrlKey && event.deltaMode === WheelEvent.DOM_DELTA_PIXEL;
  const perNotch = isPinch ? PINCH_PER_NOTCH : DELTA_PER_NOTCH[event.deltaMode];
  const pixels = wheelRemainder - (event.deltaY / perNotch) * NOTCH;
  wheelRemainder = pixels % 1;
  wasm_exports.mouse_wheel(0, Math.trunc(pixels));
}

function listen() {
  element("hint").hidden = query.has("scene");
  // This replaces gl.js's handler, which reads a file of any size and garbles some names.
  window.ondrop = (event) => {
    event.preventDefault();
    if (event.dataTransfer.files.length > 0) openMap(event.dataTransfer.files[0]);
  };
  window.addEventListener("wheel", turnWheel, { capture: true, passive: false });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("pointerdown", (event) => {
    // A drag then ends even if the button is released outside the page.
    canvas.setPointerCapture(event.pointerId);
    element("error").hidden = true;
  });
  canvas.addEventListener("mouseleave", () => wasm_exports.mouse_move(-1, -1));
  // A panic has sent its own message by now. Running out of memory sends none.
  window.addEventListener("error", (event) => {
    if (element("error").hidden) show("error", `Error: the demo has stopped (${event.message})`);
  });
  canvas.addEventListener("webglcontextlost", () => {
    show("error", "Error: the browser took the graphics away. Reload the page.");
  });
  window.addEventListener("keydown", (event) => {
    if (event.key === "r") hideNotices();
    // The game has Ctrl+A and Ctrl with a digit, for which no character is sent otherwise.
    if ((event.ctrlKey || event.metaKey) && (event.key === "a" || /^Digit/.test(event.code))) {
      event.preventDefault();
      if (event.key === "a") wasm_exports.key_press(event.key.codePointAt(0));
    }
  });
}

async function start() {
  const probe = document.createElement("canvas").getContext("webgl");
  if (!probe?.getExtension("ANGLE_instanced_arrays")) {
    throw new Error("this browser has no WebGL with instancing, or has turned it off");
  }
  const response = await fetch("throng-demo.wasm").catch(() => ({ ok: false }));
  if (!response.ok) throw new Error("cannot load throng-demo.wasm. Serve this folder over HTTP");
  const module = await WebAssembly.compile(await response.arrayBuffer()).catch((cause) => {
    throw new Error(`the demo needs WebAssembly with SIMD (${cause.message})`);
  });
  wasm_exports = (await WebAssembly.instantiate(module, importObject)).exports;
  wasm_memory = wasm_exports.memory;
  // The program opens no window if its arguments are bad.
  if (wasm_exports.main() === 0) listen();
}

start()
  .catch((error) => show("error", `Error: ${error.message}`))
  .finally(() => (element("loading").hidden = true));
