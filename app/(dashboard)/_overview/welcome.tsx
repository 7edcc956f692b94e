import type { ReactNode } from 'react';
import { DropArea } from '@/components/import/drop-area';
import { CodeBlock, InlineCode } from '@/components/text/code-block';
import { Card } from '@/components/ui/card';
import { GatewaySetup } from './gateway-setup';

const LOG_FOLDERS = ['~/.claude/projects', '~/.codex/sessions', '~/.gemini/tmp'];

/** The three ways to a first capture. */
export function Welcome(): ReactNode {
  return (
    <>
      <div className="grid gap-4 md:grid-cols-2">
        <Card title="Drop a file" description="Calls that you have already recorded.">
          <DropArea />
        </Card>
        <Card title="Import agent logs" description="Claude Code, Codex and Gemini CLI already log every call.">
          <div className="flex flex-col gap-2">
            {LOG_FOLDERS.map((folder) => (
              <CodeBlock key={folder} code={`skillgauge import ${folder}`} />
            ))}
            <p className="mt-1 text-muted">
              Add <InlineCode>--watch</InlineCode> to follow the logs as they grow. Recognisable secrets are masked
              before anything is stored.
            </p>
          </div>
        </Card>
      </div>
      <Card
        title="Capture live calls"
        description="The gateway relays each call unchanged, with your own provider key, and keeps a copy."
      >
        <GatewaySetup />
      </Card>
      <p className="text-muted">
        To look around first, <InlineCode>skillgauge demo</InlineCode> starts a separate copy filled with sample data.
        It needs no key.
      </p>
    </>
  );
}
