import { stringify } from 'yaml';

export const MODELS = {
  small: 'simulated-small',
  medium: 'simulated-medium',
  large: 'simulated-large',
  /** Left without a price, to show how unpriced calls are reported. */
  preview: 'simulated-preview',
};

export const PROVIDER = 'simulated';

/** The text of the sample workspace's skillgauge.yaml. */
export function sampleSettings(modelUrl: string): string {
  const settings = {
    providers: { [PROVIDER]: { base_url: modelUrl, api: 'openai-chat' } },
    prices: {
      [MODELS.small]: { input: 0.4, output: 1.6, cache_read: 0.1, cache_write: 0.5 },
      [MODELS.medium]: { input: 3, output: 15, cache_read: 0.3, cache_write: 3.75 },
      [MODELS.large]: { input: 15, output: 75, cache_read: 1.5 },
    },
  };
  return `# Sample data: these models are simulated, and their prices are made up.\n${stringify(settings)}`;
}
