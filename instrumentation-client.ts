// Next runs this before any page's code. Without it Zod tries `eval`, which the content security policy reports.
// Importing Zod to say so would put it in every page.
Object.assign(globalThis, { __zod_globalConfig: { jitless: true } });
