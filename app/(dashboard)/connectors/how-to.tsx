import type { ReactNode } from 'react';
import { CodeBlock } from '@/components/text/code-block';
import { withCode } from '@/components/text/with-code';
import { Card } from '@/components/ui/card';
import { PRESETS } from '@/core/connectors/presets';

const EXAMPLE = `connectors:
  desk:
    command: node
    args: [./desk-server.js]
    env: [DESK_TOKEN]
  tracker:
    url: https://example.com/mcp
    load: deferred`;

function Way({ title, text, code }: { title: string; text: string; code: string[] }): ReactNode {
  return (
    <div className="min-w-0 space-y-1.5">
      <h3 className="font-medium">{title}</h3>
      <p className="text-muted">{withCode(text)}</p>
      {code.map((line) => (
        <CodeBlock key={line} code={line} />
      ))}
    </div>
  );
}

export function HowToAdd(): ReactNode {
  return (
    <Card
      title="Add a connector"
      description="Do this in the workspace, on the machine that runs Skillgauge. A connector can run programs, so the browser cannot add one."
    >
      <div className="grid gap-x-8 gap-y-5 lg:grid-cols-2">
        <div className="min-w-0 space-y-5">
          <Way
            title="From a coding client"
            text="Copies its servers. Each secret becomes a variable for you to set."
            code={['~/.claude.json', '~/.codex/config.toml', '~/.gemini/settings.json'].map(
              (file) => `skillgauge mcp import ${file}`,
            )}
          />
          <Way
            title="From a preset"
            text={`One of ${Object.keys(PRESETS).join(', ')}.`}
            code={['skillgauge mcp add filesystem']}
          />
        </div>
        <Way
          title="By hand"
          text="Give a command or a URL in `skillgauge.yaml`. If the server uses OAuth, then run `skillgauge mcp login NAME`."
          code={[EXAMPLE]}
        />
      </div>
    </Card>
  );
}

export function HowToExport(): ReactNode {
  return (
    <Card title="Use them in a coding client">
      <div className="grid gap-x-8 gap-y-5 lg:grid-cols-2">
        <Way
          title="Launch the client"
          text="For one session, with these connectors and your logins. Its model calls are captured."
          code={['claude', 'codex', 'gemini'].map((client) => `skillgauge launch ${client}`)}
        />
        <Way
          title="Export to its config"
          text="Writes the servers there and keeps its other settings. No secret or login is copied."
          code={[
            'skillgauge mcp export claude --out .mcp.json',
            'skillgauge mcp export codex --out ~/.codex/config.toml',
            'skillgauge mcp export gemini --out ~/.gemini/settings.json',
          ]}
        />
      </div>
    </Card>
  );
}
