/**
 * The kinds of token that may have a rate of their own. `part_of` is the rate that they would pay as text, `listed` is
 * the price table's name for theirs, and `words` is ours.
 */
export const MEDIA = {
  input_audio_tokens: { modality: 'audio', part_of: 'input', listed: 'input_audio_mtok', words: 'audio input' },
  input_image_tokens: { modality: 'image', part_of: 'input', listed: 'input_image_mtok', words: 'image input' },
  input_video_tokens: { modality: 'video', part_of: 'input', listed: 'input_video_mtok', words: 'video input' },
  cache_read_audio_tokens: {
    modality: 'audio',
    part_of: 'cache_read',
    listed: 'cache_audio_read_mtok',
    words: 'cached audio',
  },
  output_audio_tokens: { modality: 'audio', part_of: 'output', listed: 'output_audio_mtok', words: 'audio output' },
  output_image_tokens: { modality: 'image', part_of: 'output', listed: 'output_image_mtok', words: 'image output' },
  output_video_tokens: { modality: 'video', part_of: 'output', listed: 'output_video_mtok', words: 'video output' },
} as const;

export type MediaKind = keyof typeof MEDIA;

export const MEDIA_KINDS = Object.keys(MEDIA) as MediaKind[];

export function byMediaKind<T>(value: (kind: MediaKind) => T): Record<MediaKind, T> {
  return Object.fromEntries(MEDIA_KINDS.map((kind) => [kind, value(kind)])) as Record<MediaKind, T>;
}

/** The parts of a call's billing that add up over calls. */
export const BILLED_COUNTS = ['web_searches', 'file_searches', 'cache_write_12h_tokens', ...MEDIA_KINDS] as const;
