import { defaultProvider } from '@aws-sdk/credential-provider-node';
import { AwsV4Signer } from 'aws4fetch';
import type { Sign } from './sign-request';

// The SDK warns that its later versions drop Node 20, which is of no use to someone who runs a bundle of this one.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';

/** Looks for credentials where AWS's own tools do, and renews those that expire. */
export function awsSigner(region: string): Sign {
  const credentials = defaultProvider({ parentClientConfig: { region } });
  return async (_, url, body) => {
    const signer = new AwsV4Signer({ ...(await credentials()), service: 'bedrock', region, method: 'POST', url, body });
    return Object.fromEntries((await signer.sign()).headers);
  };
}
