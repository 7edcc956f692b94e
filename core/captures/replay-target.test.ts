import { expect, it } from 'vitest';
import { replayTarget } from './replay-target';

it.each(['openai', 'cognitiveservices', 'services.ai'])(
  'gives an Azure resource at %s its own key header',
  (domain) => {
    const url = `https://shop.${domain}.azure.com/openai/deployments/quick/chat/completions`;
    const target = replayTarget({ dialect: 'openai-chat', url, provider: null, model: null, streamed: false });
    expect(JSON.stringify(target)).toContain('"api-key:');
  },
);
