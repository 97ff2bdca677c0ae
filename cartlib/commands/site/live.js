// What a class needs and JupyterLite lacks: tabs that come back, and a way out of a loop or a crash.
import { app, bringUpToDate, config, documents, notify, saveAll, saveTyping, words } from "./saving.js";

// JupyterLite opens each `path` in the address, and shows the last.
function keepTabsInAddress() {
  const isCurrent = (widget) => Number(widget === app.shell.currentWidget);
  const tabs = documents().sort((a, b) => isCurrent(a) - isCurrent(b));
  const search = `?${new URLSearchParams(tabs.map((widget) => ["path", widget.context.path]))}`;
  if (tabs.length && search !== location.search) history.replaceState(null, "", search);
}

const execute = app.commands.execute.bind(app.commands);
app.commands.execute = (command, args) => {
  if (/^(filebrowser|docmanager):download$/.test(command)) {
    return bringUpToDate().then(() => execute(command, args));
  }
  // Python in a browser cannot be interrupted, only replaced. The student is asked first.
  return execute(command.replace(/^(notebook|console):interrupt-/, "$1:restart-"), args);
};

// A file that Python wrote may be stored in base64, which the editor would show as it is.
const { contents } = app.serviceManager;
const get = contents.get.bind(contents);
contents.get = async (path, options) => {
  const file = await get(path, options);
  if (options?.format !== "text" || file.format !== "base64" || !file.content) return file;
  const bytes = Uint8Array.from(atob(file.content), (letter) => letter.charCodeAt(0));
  const content = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  return { ...file, format: "text", content };
};

// A tab's own label cannot change, since that would rename its file.
const style = document.head.appendChild(document.createElement("style"));
for (const [folder, word] of Object.entries(words.folders)) {
  style.append(`.lm-TabBar-tab[title*="/${folder}/"] .lm-TabBar-tabLabel::before {
    content: "${word} · "; font-weight: bold }`);
}

// Python hears of a cell only once its text is saved. Messages keep their order.
const post = Worker.prototype.postMessage;
const listenedTo = new WeakSet();
let outbox = Promise.resolve();
Worker.prototype.postMessage = function (...message) {
  if (!listenedTo.has(this)) this.addEventListener("message", restartIfDead);
  listenedTo.add(this);
  outbox = outbox.then(saveTyping).then(() => post.apply(this, message)).catch(console.error);
  this.kernelId ??= message[0]?.argumentList?.[0]?.value?.kernelId;
};

// JupyterLite only logs a crash, and the cell would stay at [*].
const kernelOf = (widget) => widget.sessionContext?.session?.kernel;
function restartIfDead({ data }) {
  if (this.isDead || !/^Pyodide has (suffered|exited)/.test(data?._logMessage?.data)) return;
  this.isDead = true;
  notify(words.died);
  documents().map(kernelOf).find((kernel) => kernel?.id === this.kernelId)?.restart();
}

// Shown until Python starts, if its host does not answer or two minutes have passed.
let hasStarted = false;
let warning;
const warn = () => hasStarted || (warning ??= notify(words.noPython));
const [{ pyodideUrl }] = Object.values(config.litePluginSettings);
fetch(pyodideUrl, { signal: AbortSignal.timeout(20_000) }).then((got) => got.ok || warn(), warn);
setTimeout(() => documents().some(kernelOf) && warn(), 120_000);

app.shell.layoutModified.connect(keepTabsInAddress);
setInterval(() => {
  saveAll();
  keepTabsInAddress();
  hasStarted ||= documents().some((each) => ["idle", "busy"].includes(kernelOf(each)?.status));
  if (hasStarted) warning?.remove();
}, 1000);
