// <live-screen phone="serial"> shows a phone, and holds its stream open only while it can be seen.

import { h, socket } from "./page.js";

class LiveScreen extends HTMLElement {
  static observedAttributes = ["phone"];
  canvas = h("canvas", { width: 9, height: 20, style: "display: block; width: 100%; height: 100%" });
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
    this.canvas.getContext("2d").reset();
    this.reconnect();
  }

  reconnect = () => {
    this.stream?.close();
    this.stream = null;
    if (!this.isConnected || !this.inView || document.hidden || !this.getAttribute("phone")) return;
    const stream = (this.stream = socket("/live/screen", this.getAttribute("phone")));
    stream.onmessage = ({ data }) => data instanceof Blob && this.show(data);
    stream.onclose = () => setTimeout(() => this.stream === stream && this.reconnect(), 1000);
  };

  /** Frames that arrive while one is being decoded are dropped, all but the newest. */
  async show(frame) {
    this.waiting = frame;
    if (this.decoding) return;
    this.decoding = true;
    while ((frame = this.waiting)) {
      this.waiting = null;
      const image = await createImageBitmap(frame).catch(() => null);
      if (image) this.draw(image);
    }
    this.decoding = false;
  }

  draw(image) {
    if (image.width !== this.canvas.width || image.height !== this.canvas.height) {
      Object.assign(this.canvas, { width: image.width, height: image.height });
      this.parentElement?.style.setProperty("--aspect", image.width / image.height);
    }
    this.canvas.getContext("2d").drawImage(image, 0, 0);
    image.close();
    this.framesShown += 1;
  }
}

customElements.define("live-screen", LiveScreen);
