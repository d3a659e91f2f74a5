// <live-screen phone="serial"> shows a phone, and holds its stream open only while it can be seen.

import { h, socket } from "./page.js";

class LiveScreen extends HTMLElement {
  static observedAttributes = ["phone"];
  canvas = h("canvas", { width: 9, height: 20, style: "display: block; width: 100%; height: 100%" });
  context = this.canvas.getContext("bitmaprenderer");
  watcher = new IntersectionObserver((entries) => this.reconnect((this.inView = entries.at(-1).isIntersecting)));
  framesShown = 0;

  constructor() {
    super();
    this.attachShadow({ mode: "open" }).append(this.canvas);
  }

  connectedCallback() {
    this.watcher.observe(this);
    document.addEventListener("visibilitychange", this.reconnect);
  }

  disconnectedCallback() {
    this.watcher.disconnect();
    document.removeEventListener("visibilitychange", this.reconnect);
    this.reconnect();
  }

  attributeChangedCallback() {
    this.context.transferFromImageBitmap(null);
    this.reconnect();
  }

  reconnect = () => {
    this.stream?.close();
    this.stream = null;
    if (!this.isConnected || !this.inView || document.hidden || !this.getAttribute("phone")) return;
    const stream = (this.stream = socket("/live/screen", this.getAttribute("phone")));
    let shown = Promise.resolve();
    stream.onmessage = ({ data }) => (shown = shown.then(() => this.show(data, stream)));
    stream.onclose = () => setTimeout(() => this.stream === stream && this.reconnect(), 1000);
  };

  /** The receipt asks for another frame, and goes only once this one is being painted. */
  async show(frame, stream) {
    const image = await createImageBitmap(frame).catch(() => null);
    if (stream !== this.stream) return;
    if (image) {
      if (image.width !== this.canvas.width || image.height !== this.canvas.height) this.resize(image);
      this.context.transferFromImageBitmap(image);
      this.framesShown += 1;
    }
    await new Promise(requestAnimationFrame);
    if (stream.readyState === WebSocket.OPEN) stream.send("shown");
  }

  resize({ width, height }) {
    Object.assign(this.canvas, { width, height });
    this.parentElement?.style.setProperty("--aspect", width / height);
    this.toggleAttribute("landscape", width > height);
  }
}

customElements.define("live-screen", LiveScreen);
