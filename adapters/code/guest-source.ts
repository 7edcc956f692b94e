/** What the program below returns. */
export interface GuestEnding {
  /** The output that it has not yet sent with a call. */
  output: string;
  output_length: number;
  error?: { name: string; message: string; stack: string };
}

interface GuestSettings {
  names: Record<string, string[]>;
  output_chars: number;
  calls: number;
  calls_at_once: number;
}

/**
 * JavaScript that runs inside the sandbox, and gives the model's code `tools`, `searchTools`, `console` and timers.
 * Nothing rests on it for safety: the host checks each request again.
 */
const RUNTIME = String.raw`
async function __main(body, settings) {
  const pending = new Set();
  const waiting = [];
  let [unsent, length, made, running] = ['', 0, 0, 0];
  let [hasReturned, hasThrown, onIdle] = [false, false, null];

  function plain(_key, value) {
    if (typeof value === 'bigint' || value instanceof Error) return String(value);
    if (value instanceof Promise) return '[a promise: await it]';
    if (value instanceof Map) return Object.fromEntries(value);
    return value instanceof Set ? [...value] : value;
  }
  function show(value) {
    if (typeof value !== 'object' || value === null || value instanceof Error) return String(value);
    return JSON.stringify(value, plain);
  }
  function print(...values) {
    const line = (length > 0 ? '\n' : '') + values.map(show).join(' ');
    if (length < settings.output_chars) unsent += line.slice(0, settings.output_chars - length);
    length += line.length;
  }
  // Output goes out with each call, so that it is not all lost if the code is stopped.
  function takeOutput() {
    const output = unsent;
    unsent = '';
    return { output, output_length: length };
  }
  function track(promise) {
    const done = promise.then(() => {}, () => {}).then(() => pending.delete(done));
    pending.add(done);
    return promise;
  }

  async function call(server, tool, args, error) {
    const json = JSON.stringify(args ?? {});
    if (++made > settings.calls) throw Object.assign(error, { message: 'One run may make at most ' + settings.calls + ' tool calls.' });
    if (running < settings.calls_at_once) running++;
    else await new Promise((resolve) => waiting.push(resolve));
    const reply = hasThrown ? { text: '' } : await __host.call(server, tool, json, takeOutput());
    if (waiting.length > 0) waiting.shift()();
    else if (--running === 0) onIdle?.();
    if (hasThrown) throw error;
    if (reply.error === undefined) return reply.json === undefined ? reply.text : JSON.parse(reply.json);
    if (hasReturned) print('A call that was not awaited: ' + reply.error);
    throw Object.assign(error, { message: reply.error });
  }
  // Any name is passed on, since the host knows other spellings, and what to suggest for a wrong one.
  function byName(target, names, make) {
    for (const name of names) Object.defineProperty(target, name, { value: make(name), enumerable: true, configurable: true });
    const isProbe = (name) => typeof name !== 'string' || name === 'then' || name === 'toJSON';
    return new Proxy(target, { get: (_, name) => (names.includes(name) || isProbe(name) ? target[name] : make(name)) });
  }
  const server = (name) => {
    const tool = (tool) => (args) => track(call(name, tool, args, new Error()));
    if (Object.hasOwn(settings.names, name)) return byName({}, settings.names[name], tool);
    if (name === 'searchTools') return searchTools;
    return byName(() => { throw new Error('Name the server too: tools.<server>.' + name + '(…).'); }, [], tool);
  };
  globalThis.tools = byName({}, Object.keys(settings.names), server);
  globalThis.searchTools = (...words) => track((async () => __host.search(words.flat().map((word) => show(word?.query ?? word)).join(' ')))());

  const timers = [null];
  globalThis.setTimeout = (action, ms, ...values) => {
    const id = timers.length;
    const cleared = new Promise((resolve) => timers.push(resolve));
    const due = (async () => __host.sleep(id, Number(ms) || 0))();
    track(Promise.race([due.then(() => true), cleared]).then(async (isDue) => {
      if (isDue) return hasThrown || action(...values);
      await __host.wake(id);
      await due;
    }));
    return id;
  };
  globalThis.clearTimeout = (id) => timers[id]?.(false);
  globalThis.structuredClone = (value) => JSON.parse(JSON.stringify(value));
  for (const name of ['log', 'info', 'debug', 'warn', 'error', 'table', 'dir']) console[name] = print;

  let error;
  try {
    const value = await body();
    if (value !== undefined) print(value);
  } catch (thrown) {
    hasThrown = true;
    const { name, message, stack } = thrown instanceof Error ? thrown : { name: 'Thrown', message: show(thrown) };
    error = { name: String(name).slice(0, 100), message: String(message).slice(0, settings.output_chars), stack: String(stack).slice(0, 2000) };
  }
  // Calls that were not awaited still finish, with whatever follows from them. A timer that is left does not hold it up.
  hasReturned = true;
  await __host.wake(0);
  while (pending.size > 0) {
    if (running === 0) for (const clear of timers) clear?.(false);
    await (running === 0 ? Promise.all(pending) : new Promise((resolve) => { onIdle = resolve; }));
    // A round trip lets every callback that is ready run first.
    await __host.wake(0);
  }
  return { ...takeOutput(), error };
}`;

/** The model's code comes first, so that its lines keep their numbers. */
export function guestSource(body: string, settings: GuestSettings): string {
  return `return __main(async () => {${body}\n}, ${JSON.stringify(settings)});${RUNTIME}`;
}
