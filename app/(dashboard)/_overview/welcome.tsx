import { MessagesSquare } from 'lucide-react';
import type { ReactNode } from 'react';
import { DropArea } from '@/components/import/importer';
import { CodeBlock, InlineCode } from '@/components/text/code-block';
import { Card, EmptyState } from '@/components/ui/card';
import { Page } from '@/components/ui/page';
import { TextLink } from '@/components/ui/text-link';
import type { Actor } from '@/core/access/actor';
import { GatewaySetup, KeyNeeded } from './connect-agent';
import type { Connection } from './connection';
import { FirstCaptureWatch } from './first-capture-watch';

interface CaptureSourcesProps {
  actor: Actor;
  connection: Connection;
}

function CaptureSources({ actor, connection }: CaptureSourcesProps): ReactNode {
  return (
    <>
      {connection.server && <KeyNeeded actor={actor} connection={connection} />}
      <div className="grid gap-4 md:grid-cols-2">
        <Card title="Drop a file or a folder" description="Calls that you have already recorded.">
          <DropArea />
        </Card>
        <Card title="Import agent logs" description="Claude Code, Codex, Gemini CLI and opencode log their calls.">
          <div className="flex flex-col gap-2">
            <CodeBlock
              code={`skillgauge import --agent-logs${connection.server ? ` --server ${connection.server}` : ''}`}
            />
            <p className="mt-1 text-muted">
              This finds the logs on your machine. Add <InlineCode>--watch</InlineCode> to follow them as they grow, or
              drop a folder such as <InlineCode>~/.claude/projects</InlineCode> on this page. Recognisable secrets are
              masked before anything is stored.
            </p>
            <p className="text-muted">
              In a clone, <InlineCode>npm link</InlineCode> puts the command on your path.
            </p>
          </div>
        </Card>
      </div>
      <Card
        title="Capture live calls"
        description="The gateway relays each call unchanged, with your own provider key, and keeps a copy."
      >
        <GatewaySetup connection={connection} />
      </Card>
      <p className="text-muted">
        To test a skill first, <TextLink href="/benchmarks">run a benchmark</TextLink>. To look around,{' '}
        <InlineCode>skillgauge demo</InlineCode> starts a separate copy with sample data, and needs no key.
      </p>
    </>
  );
}

/** The first screen, until there is a capture that the viewer may read. */
export function Welcome({ actor, connection }: { actor: Actor; connection: Connection | null }): ReactNode {
  return (
    <Page
      title="Welcome to Skillgauge"
      tab="Welcome"
      description={
        connection && 'Bring in what your agents did, in any of three ways, to see what failed and what it cost.'
      }
      actions={<FirstCaptureWatch />}
    >
      {connection ? (
        <CaptureSources actor={actor} connection={connection} />
      ) : (
        <Card>
          <EmptyState icon={<MessagesSquare />} title="Your team has no captures yet">
            They show here once a member brings some in. To do that yourself, ask an admin of your team to make you a
            member.
          </EmptyState>
        </Card>
      )}
    </Page>
  );
}
