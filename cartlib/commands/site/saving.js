// Keeping a student's work. JupyterLab's own autosave is off. When saves are slow it overlaps them,
// takes one for somebody else's change, and asks; it also forgets what was typed during a save.
const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
while (!window.jupyterapp) await pause(20);
export const app = window.jupyterapp;
export const config = JSON.parse(document.getElementById("jupyter-config-data").textContent);
export const words = config.cartlib;
export const documents = () => [...app.shell.widgets("main")].filter((widget) => widget.context);

document.head.appendChild(document.createElement("style")).append(`
  .cartlib-notice { position: fixed; z-index: 999; inset: auto 10% 40px; padding: 12px 18px;
    border: 2px solid #b45309; background: #fef3c7; color: #000; font: 16px/1.5 sans-serif }
  .jp-Document > .cartlib-notice { position: absolute; inset: 60px 10% auto }
  .cartlib-notice button { margin-left: 12px; font: inherit }
  .jp-Document > [inert] { opacity: 0.4 }`);

export function notify(text, place = document.body) {
  const notice = document.createElement("div");
  Object.assign(notice, { role: "alert", className: "cartlib-notice", textContent: text });
  if (place === document.body) notice.onclick = () => notice.remove();
  return place.appendChild(notice);
}

// The browser's tabs share one store of files. Only the tab that holds a file's lock may change it.
const site = new URL(".", import.meta.url).pathname;
const otherTabs = new BroadcastChannel(site);

class Keeper {
  queue = Promise.resolve();
  isElsewhere = false;

  constructor(context) {
    this.context = context;
    this.write = context.save.bind(context);
    this.edited = context.model.dirty;
    this.savedText = this.edited ? null : this.text();
    context.save = () => this.inTurn(() => this.save());
    context._raiseConflict = (_, content) => this.keepBoth(content);
    context.model.contentChanged.connect(() => (this.edited = true));
    context.pathChanged.connect(() => (this.release(), this.claim()));
    context.disposed.connect(() => this.release());
    this.claim();
  }

  inTurn = (job) => (this.queue = this.queue.then(job, job));
  text = () => this.context.model.sharedModel.cells?.map((cell) => cell.getSource()).join("\0");
  saveEdits = () => this.inTurn(() => this.edited && this.save());
  reread = () => this.inTurn(() => this.context.revert());

  async save() {
    if (this.isElsewhere || this.context.isDisposed) return;
    const text = this.text();
    this.edited = false;
    await this.write();
    this.savedText = text;
  }

  // Wait for the lock, hold it until `release`, and start from what its last holder saved.
  claim() {
    const name = site + this.context.path;
    const wish = new AbortController();
    const released = new Promise((done) => wish.signal.addEventListener("abort", done));
    this.release = () => wish.abort();
    const takeOver = async () => {
      await this.reread();
      this.setElsewhere(false);
      return released;
    };
    // There are no locks over plain HTTP. Then `keepBoth` has to do.
    navigator.locks?.request(name, { ifAvailable: true }, (lock) => {
      this.setElsewhere(!lock);
      if (lock) return released;
      navigator.locks.request(name, { signal: wish.signal }, takeOver).catch(() => {});
    });
  }

  async handOver() {
    await this.saveEdits();
    while (this.text() !== this.savedText && !this.isElsewhere) await this.context.save();
    this.setElsewhere(true);
    this.release();
    await pause(500); // Let the tab that asked go first.
    if (!this.context.isDisposed) this.claim();
  }

  setElsewhere(isElsewhere) {
    this.isElsewhere = isElsewhere;
    documents().filter((widget) => widget.context === this.context).forEach(cover);
  }

  // JupyterLab would ask, with the keyboard on Overwrite.
  async keepBoth(content) {
    const { contents } = app.serviceManager;
    const { path } = this.context;
    const copy = await contents.copy(path, path.replace(/\/?[^/]*$/, ""));
    notify(`${words.keptBoth} ${copy.name}`);
    return contents.save(path, content);
  }
}

const keepers = new WeakMap();
function allKeepers() {
  const contexts = new Set(documents().map((widget) => widget.context));
  const ready = [...contexts].filter((context) => context.isReady);
  for (const context of ready) if (!keepers.has(context)) keepers.set(context, new Keeper(context));
  return ready.map((context) => keepers.get(context));
}

// A file that is open elsewhere can be read here, but not typed in.
function cover(widget) {
  const isElsewhere = Boolean(keepers.get(widget.context)?.isElsewhere);
  if (widget.content.node.inert === isElsewhere) return;
  widget.content.node.inert = widget.toolbar.node.inert = isElsewhere;
  if (!isElsewhere) return widget.node.querySelector(":scope > .cartlib-notice").remove();
  const button = notify(words.elsewhere, widget.node).appendChild(document.createElement("button"));
  button.textContent = words.workHere;
  button.onclick = () => otherTabs.postMessage(widget.context.path);
}

otherTabs.onmessage = ({ data: path }) =>
  allKeepers().find((each) => each.context.path === path && !each.isElsewhere)?.handOver();
app.shell.layoutModified.connect(() => {
  for (const widget of documents()) widget.context.ready.then(() => (allKeepers(), cover(widget)));
});

const forAll = (job) => Promise.allSettled(allKeepers().map(job));
export const saveAll = () => forAll((each) => each.saveEdits());
export const saveTyping = () => forAll((each) => each.text() !== each.savedText && each.saveEdits());
export const bringUpToDate = () => forAll((each) => (each.isElsewhere ? each.reread() : each.saveEdits()));
