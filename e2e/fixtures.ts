import { test as base, expect } from '@playwright/test';
import { type RunningServer, startServe } from '@/testing/start-serve';

type ServeOptions = Parameters<typeof startServe>[0];

/**
 * `test` for one spec file. It gets a built server of its own, on an empty data folder, as the `server` fixture; `page`
 * is signed in to it, and a script error or a breach of the content security policy on any page fails the test.
 */
export function testWithServer(prepare: () => ServeOptions | Promise<ServeOptions> = () => ({})) {
  // Not a worker's fixture, for which Playwright would start a new worker and a new browser for each file.
  let running: RunningServer | undefined;
  base.afterAll(async ({ browser }) => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    // It stays set, since a spec's own `afterAll` asks for the fixture again, and would start a server that nothing stops.
    await running?.stop();
  });
  return base.extend<{ server: RunningServer }>({
    server: [
      // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
      async ({}, use) => {
        running ??= await startServe(await prepare());
        await use(running);
      },
      { timeout: 300_000 },
    ],
    baseURL: ({ server }, use) => use(server.url),
    page: async ({ page, server }, use) => {
      const errors: Error[] = [];
      page.on('pageerror', (error) => errors.push(error));
      await page.exposeFunction('reportViolation', (text: string) => errors.push(new Error(text)));
      await page.addInitScript(`addEventListener('securitypolicyviolation', (event) =>
        reportViolation(\`\${event.effectiveDirective} blocked \${event.blockedURI} in \${event.sourceFile} on \${location}\`))`);
      await page.request.get(server.signInUrl, { maxRedirects: 0 });
      await use(page);
      expect(errors).toEqual([]);
    },
  });
}

export { expect };
