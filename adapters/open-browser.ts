import open from 'open';

/** Only for a person at a terminal. Where there is no browser nothing happens, so the caller also prints the address. */
export async function openBrowser(url: string): Promise<void> {
  if (process.stderr.isTTY) (await open(url)).on('error', () => {});
}
