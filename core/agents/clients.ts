import type { ClientName } from '@/core/clients/profiles';
import { CLAUDE_CODE } from './claude-code';
import { CODEX } from './codex';
import type { CodingClient } from './coding-client';
import { GEMINI } from './gemini';
import { OPENCODE } from './opencode';

export const CLIENTS: Record<ClientName, CodingClient> = {
  'claude-code': CLAUDE_CODE,
  codex: CODEX,
  gemini: GEMINI,
  opencode: OPENCODE,
};
