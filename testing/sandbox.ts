import { describe } from 'vitest';
import { sandboxObstacle } from '@/adapters/sandbox/open-sandbox';

/** `describe` for tests that need a sandbox. Without one they are skipped, except in CI, where they fail. */
export const describeSandbox = describe.skipIf(!process.env.CI && (await sandboxObstacle()) !== null);
