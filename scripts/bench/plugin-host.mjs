// Stands where Pi would, so that the plugin is timed without a chat model. Prints the time of the load and of each step.
const [plugin, ...steps] = process.argv.slice(2);
const [handlers, tools, times] = [{}, {}, []];
const context = { cwd: process.cwd(), ui: { notify() {} }, sessionManager: { getBranch: () => [] } };

async function time(work) {
  const start = performance.now();
  await work();
  times.push({ ms: performance.now() - start });
}

await time(async () =>
  (await import(plugin)).default({
    on: (name, handler) => Object.assign(handlers, { [name]: handler }),
    registerTool: (tool) => Object.assign(tools, { [tool.name]: tool }),
    getActiveTools: () => [],
    setActiveTools() {},
  }),
);
for (const text of steps) {
  await time(() => {
    if (text.startsWith('/')) return handlers.input({ text }, context);
    const [name, args] = JSON.parse(text);
    return tools[`sk_vision_${name}`].execute('call', args, undefined, undefined, context);
  });
}
await handlers.session_shutdown();
console.log(JSON.stringify(times));
