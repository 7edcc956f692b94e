export const CLOUDS = ['azure', 'bedrock', 'vertex'] as const;
export type Cloud = (typeof CLOUDS)[number];

export type Environment = Readonly<Record<string, string | undefined>>;

/** Where in its cloud a provider is. */
export interface Place {
  region: string | null;
  project: string | null;
}

interface CloudDefaults {
  /** Of each list of variables, the first that is set counts. */
  url_envs: string[];
  key_envs: string[];
  region_envs: string[];
  project_envs: string[];
  /** The address where none is given; undefined if too little is known to tell. */
  address(place: Place, env: Environment): string | undefined;
  /** What to do about that. */
  advice: string;
}

function vertexHost(region: string): string {
  if (region === 'global') return 'aiplatform.googleapis.com';
  return region.includes('-') ? `${region}-aiplatform.googleapis.com` : `aiplatform.${region}.rep.googleapis.com`;
}

export const CLOUD_DEFAULTS: Record<Cloud, CloudDefaults> = {
  azure: {
    url_envs: ['AZURE_OPENAI_ENDPOINT'],
    key_envs: ['AZURE_API_KEY', 'AZURE_OPENAI_AD_TOKEN', 'AZURE_OPENAI_API_KEY'],
    region_envs: [],
    project_envs: [],
    address: (_, { AZURE_RESOURCE_NAME: name }) => (name ? `https://${name}.openai.azure.com` : undefined),
    advice:
      'set AZURE_OPENAI_ENDPOINT to an address that starts with https://, or give its "base_url" in skillgauge.yaml',
  },
  bedrock: {
    url_envs: ['AWS_ENDPOINT_URL_BEDROCK_RUNTIME', 'ANTHROPIC_BEDROCK_BASE_URL'],
    key_envs: ['AWS_BEARER_TOKEN_BEDROCK'],
    region_envs: ['AWS_REGION', 'AWS_DEFAULT_REGION'],
    project_envs: [],
    address: ({ region }) => `https://bedrock-runtime.${region ?? 'us-east-1'}.amazonaws.com`,
    advice: 'set AWS_REGION, or give its "region" in skillgauge.yaml',
  },
  vertex: {
    url_envs: ['GOOGLE_VERTEX_BASE_URL'],
    key_envs: [],
    region_envs: ['GOOGLE_CLOUD_LOCATION', 'GOOGLE_VERTEX_LOCATION', 'CLOUD_ML_REGION'],
    project_envs: ['GOOGLE_CLOUD_PROJECT', 'GOOGLE_VERTEX_PROJECT', 'ANTHROPIC_VERTEX_PROJECT_ID'],
    address: ({ region, project }) => (project ? `https://${vertexHost(region ?? 'global')}` : undefined),
    advice:
      'set GOOGLE_CLOUD_PROJECT and check GOOGLE_CLOUD_LOCATION, or give its "project" and "region" in skillgauge.yaml',
  },
};

export function cloudNamed(name: string): Cloud | undefined {
  return CLOUDS.find((cloud) => cloud === name);
}

/** Other hosts under azure.com, such as a virtual machine or a serverless model, have none of a resource's paths. */
export const AZURE_RESOURCE =
  /\.(?:(?:openai|cognitiveservices|services\.ai)\.azure|api\.cognitive\.microsoft)\.(?:com|us|cn)$/;

/** With a path, an address of Bedrock or Vertex leads to one API there, such as OpenAI's, and is used as it stands. */
export function cloudAt(address: string): Cloud | undefined {
  const { hostname, pathname, searchParams } = new URL(address);
  if (AZURE_RESOURCE.test(hostname) || searchParams.has('api-version')) return 'azure';
  if (/^\/openai\/deployments\//.test(pathname)) return 'azure';
  if (pathname !== '/') return undefined;
  if (/\bbedrock-runtime\b.*\.amazonaws\.com$/.test(hostname)) return 'bedrock';
  return /\baiplatform\b.*\.googleapis\.com$/.test(hostname) ? 'vertex' : undefined;
}

/** The region that the name of a Bedrock or Vertex host holds. */
export function regionAt(address: string): string | undefined {
  const { hostname } = new URL(address);
  const [, ...found] =
    /bedrock-runtime[^.]*\.([^.]+)|^(.+)-aiplatform\.|^aiplatform\.(\w+)\.rep\./.exec(hostname) ?? [];
  return found.find(Boolean);
}
