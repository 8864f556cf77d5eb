// Sends requests to the core. Each runner has a worker of its own, and Stop ends that worker.
/* global byId, element, sentence */
/* exported Runner, loadCore, unlessTimeout */

/** @typedef {(request: object, words: string, onNews?: (news: object) => void) => Promise<object>} Ask Asks the core, and shows the words while it works. */

/** @type {WebAssembly.Module} */
let coreModule;
const workerAddress = URL.createObjectURL(new Blob([byId("worker").textContent], { type: "text/javascript" }));

async function loadCore() {
  const packed = Uint8Array.from(atob(byId("core").textContent), (sign) => sign.charCodeAt(0));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  coreModule = await WebAssembly.compile(await new Response(stream).arrayBuffer());
}

/** Returns null in place of a reply that took too long. @param {Promise<unknown>} reply */
function unlessTimeout(reply) {
  return reply.catch((refusal) => (refusal.kind === "timeout" ? null : Promise.reject(refusal)));
}

/** Runs the jobs of one panel, one at a time, and shows their progress and their refusals. */
class Runner {
  /** @param {Element} place */
  constructor(place) {
    place.append(byId("runner").content.cloneNode(true));
    Object.assign(this, { place, worker: null, job: null });
    [this.bar, this.result, this.command] = [".busy", ".result", ".command"].map((part) => place.querySelector(part));
    this.bar.querySelector(".stop").addEventListener("click", () => this.job?.end({ kind: "stopped", message: "stopped" }));
  }

  /** Ends the job under way, and takes all that is shown away. */
  clear() {
    this.job?.end({ kind: "replaced" });
    this.rest();
    this.show([]);
  }

  rest() {
    if (this.bar.contains(document.activeElement)) this.result.focus({ preventScroll: true });
    [this.job, this.bar.hidden, this.place.ariaBusy] = [null, true, "false"];
  }

  /**
   * Starts a job in the place of any other.
   * @param {(ask: Ask) => Promise<unknown>} work
   * @param {(refusal: {kind: string}) => void} [afterRefusal]
   */
  async run(work, afterRefusal) {
    const isInHaste = this.job !== null;
    this.clear();
    const job = (this.job = { started: performance.now(), news: {}, end() {} });
    const clock = setInterval(() => this.showProgress(job), 100);
    this.place.ariaBusy = "true";
    try {
      // Typing or a drag would otherwise start and end a worker at each move.
      if (isInHaste) await new Promise((resolve) => setTimeout(resolve, 120));
      if (this.job === job) await work((request, words, onNews) => this.ask(job, request, words, onNews));
    } catch (refusal) {
      if (refusal instanceof Error) throw refusal;
      if (this.job === job) {
        this.showRefusal(refusal, job.news.command);
        afterRefusal?.(refusal);
      }
    } finally {
      clearInterval(clock);
      if (this.job === job) this.rest();
    }
  }

  ask(job, request, words, onNews) {
    return new Promise((resolve, reject) => {
      if (this.job !== job) return reject({ kind: "replaced" });
      const worker = (this.worker ??= new Worker(workerAddress));
      job.news = { words };
      job.end = (refusal) => {
        worker.onmessage = this.worker = null;
        worker.terminate();
        reject(refusal);
      };
      worker.onerror = () => job.end({ kind: "fault", message: "this browser did not start the page's worker" });
      worker.onmessage = ({ data: { news, reply, refusal, isBroken } }) => {
        if (news) {
          Object.assign(job.news, news);
          return onNews?.(news);
        }
        if (isBroken) return job.end(refusal);
        job.end = () => {};
        return refusal ? reject(refusal) : resolve({ ...reply, command: job.news.command });
      };
      worker.postMessage({ module: coreModule, request: { timeout: "60s", threads: "1", max_memory: "500MB", ...request } });
    });
  }

  showProgress(job) {
    if (this.job !== job) return;
    const [{ words, done, total }, meter] = [job.news, this.bar.querySelector("progress")];
    const seconds = (performance.now() - job.started) / 1000;
    // A quick job would only make the bar flicker.
    this.bar.hidden &&= seconds < 0.25;
    this.bar.querySelector("span").textContent = `${words}… ${seconds.toFixed(0)} s`;
    if (total) meter.value = done / total;
    else meter.removeAttribute("value");
  }

  showRefusal({ kind, message }, command) {
    const isBeyondUs = command && ["too-large", "timeout", "stopped", "gave-up"].includes(kind);
    const words = isBeyondUs ? [`${sentence(message)} On the command line, run:`, element("code", {}, ...Runner.unbroken(command))] : [message];
    this.show([element("p", { className: `card verdict refusal ${isBeyondUs ? "open" : "wrong"}` }, ...words)]);
  }

  /** A line must not end between the hyphens of a flag. @param {string} command */
  static unbroken(command) {
    return command.split(/(--[a-z-]+)/).map((part, index) => (index % 2 ? element("span", {}, part) : part));
  }

  /** On a narrow screen the result is below the form. */
  reveal() {
    const { top } = this.place.getBoundingClientRect();
    if (top < 0 || top > innerHeight / 2) this.place.scrollIntoView();
  }

  /** @param {Node[]} nodes @param {string} [command] */
  show(nodes, command) {
    this.result.replaceChildren(...nodes);
    this.command.hidden = !command;
    this.command.querySelector("code").replaceChildren(...Runner.unbroken(command ?? ""));
  }
}
