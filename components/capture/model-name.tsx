import { FlaskConical } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { isSimulatedModel } from '@/core/models/simulated';
import { agentName, type RunAgent } from '@/core/runs/agent-name';

/** Renders nothing for a real model. */
export function SimulatedBadge({ model }: { model: string | null | undefined }): ReactNode {
  if (!isSimulatedModel(model)) return null;
  return (
    <Badge icon={<FlaskConical />} title="Produced by a program that imitates a model, not by a real one">
      Simulated
    </Badge>
  );
}

/** Use it wherever a model is named, so that the simulated one is always labelled. */
export function ModelName({ model }: { model: string | null | undefined }): ReactNode {
  if (!model) return <span className="text-muted">No model</span>;
  return (
    <span className="inline-flex max-w-full items-center gap-1.5 align-top">
      <span className="truncate" title={model}>
        {model}
      </span>
      <SimulatedBadge model={model} />
    </span>
  );
}

/** A run's model, after its agent unless that is the built-in one. */
export function RunModel({ run }: { run: Partial<RunAgent> & { model: string | null } }): ReactNode {
  const agent = agentName(run);
  if (agent === null) return <ModelName model={run.model} />;
  return (
    <span className="inline-flex max-w-full items-center gap-1 align-top *:min-w-0">
      <span className="truncate" title={agent}>
        {agent}
      </span>{' '}
      · <ModelName model={run.model} />
    </span>
  );
}
