// Runs real coding clients against a scripted model, in trials and through `launch`. It needs Linux with bubblewrap and
// iproute2, and ripgrep for opencode. Usage: npm run check:clients [-- CLIENT...]
import { z } from 'zod';
import { packagePath } from '@/adapters/package-files';
import { CLIENT_NAMES } from '@/core/clients/profiles';
import { downloadClient, runWithoutNetwork } from '@/testing/real-clients';

const named = z.array(z.enum(CLIENT_NAMES)).parse(process.argv.slice(2));
const clients = named.length > 0 ? named : [...CLIENT_NAMES];
const copies = JSON.stringify(clients.map((client) => [client, downloadClient(client)]));
runWithoutNetwork(packagePath('scripts/clients/checks.ts'), [copies], 'inherit');
