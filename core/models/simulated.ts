/** The demo's stand-in for a model, with or without its provider's prefix. Whatever it produced is labelled. */
export function isSimulatedModel(model: string | null | undefined): boolean {
  return /(^|\/)simulated/.test(model ?? '');
}
