// Run beside Python, in its worker, on all that it sends to the page. A flood of output would
// leave the page no time for the ■ button, so it is slowed, and then cut short.
(notice) => {
  const AT_ONCE = { output: 100, other: 3000 }; // Messages. A large widget takes many.
  const GAP = 100; // Milliseconds between any more.
  const MOST = { letters: 200_000, lines: 15_000, outputs: 300 };
  const post = self.postMessage.bind(self);
  let request, sent, room, held, due = 0;

  const isEarly = (kind) => sent[kind] >= AT_ONCE[kind] && performance.now() < due;
  function send(message, kind) {
    while (isEarly(kind)); // Python keeps this thread, so no timer would fire.
    post({ _kernelMessage: message });
    sent[kind] += 1;
    due = performance.now() + GAP;
  }
  function sendHeld() {
    if (held) send(held, "output");
    held = null;
  }
  // Printed text that comes too fast is joined up, so that Python need not wait.
  function print(message) {
    if (held?.bundle.name === message.bundle.name) held.bundle.text += message.bundle.text;
    else sendHeld(), (held = message);
    if (!isEarly("output")) sendHeld();
  }
  const isFull = () => Object.values(room).some((left) => left <= 0);
  function show(message) {
    if (isFull()) return;
    if (message.type === "stream") {
      message.bundle.text = message.bundle.text.slice(0, room.letters);
      room.letters -= message.bundle.text.length;
      room.lines -= message.bundle.text.split("\n").length - 1;
      print(message);
    } else {
      room.outputs -= 1;
      sendHeld(), send(message, "output");
    }
    if (!isFull()) return;
    sendHeld();
    send({ ...message, type: "stream", bundle: { name: "stderr", text: `\n${notice}\n` } }, "output");
  }

  self.postMessage = (data, ...rest) => {
    const message = data?._kernelMessage;
    if (!message) {
      sendHeld();
      return post(data, ...rest);
    }
    if (!sent || message.parentHeader?.msg_id !== request) {
      sendHeld();
      [request, sent, room] = [message.parentHeader?.msg_id, { output: 0, other: 0 }, { ...MOST }];
    }
    if (["stream", "display_data"].includes(message.type)) return show(message);
    if (message.type === "clear_output") room = { ...MOST };
    sendHeld(), send(message, message.type.startsWith("comm") ? "other" : "output");
  };
};
