// Next runs this before any page's code.
import { patientFetch } from '@/components/ui/connection';

window.fetch = patientFetch(window.fetch.bind(window));

// Without this Zod tries `eval`, which the content security policy reports. Importing Zod would put it in every page.
Object.assign(globalThis, { __zod_globalConfig: { jitless: true } });
