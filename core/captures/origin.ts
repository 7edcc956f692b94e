import type { Origin } from '@/core/records/record';

export const ORIGIN_LABELS: Record<Origin, string> = {
  upload: 'Upload',
  gateway: 'Gateway',
  benchmark: 'Benchmark',
  'claude-code': 'Claude Code',
  codex: 'Codex',
  'gemini-cli': 'Gemini CLI',
  opencode: 'opencode',
  otlp: 'OpenTelemetry',
};
