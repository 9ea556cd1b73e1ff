// What the wrappers need of this machine: the clipboard's image, and the staging folder.
import { basename } from 'node:path';
import type { Caller } from '../client/connect';
import { Settings } from '../config/settings';
import { homeDir } from '../config/home';
import { isWsl } from '../desktop/wsl/paths';
import { openStaging } from '../staging/open';
import type { Staging } from '../staging/staging';
import { withDeadline } from '../system/deadline';

/** Keys wait behind a read of the clipboard for this long at most. */
const READ_MS = 2000;

export class Clips {
  readonly settings = new Settings(homeDir());
  readonly staging: Staging = openStaging(this.settings);
  #caller?: Promise<Caller>;

  /** Gets ready, so that the first paste is as quick as the rest. Reads nothing. */
  warmUp(): void {
    this.#connect().catch(() => {});
  }

  /** The staged path of the image on the clipboard, if there is one. */
  async image(): Promise<string | undefined> {
    const caller = await this.#connect();
    const reply = await withDeadline(
      caller.call('clipboard.get', {}),
      READ_MS,
      'The clipboard did not answer in time.',
    );
    return reply.type.startsWith('image/') ? reply.file : undefined;
  }

  /** The file of ours that a pasted path stands for. No other file is ever copied or sent. */
  async stagedFile(path: string): Promise<string | undefined> {
    if (await this.staging.holds(path)) return path;
    // In WSL, the tray app on Windows offers the copy in its own folder. The same image has the same name in ours.
    const name = /[\\/]claude-utils[\w-]*[\\/](clip-\w+\.\w+)$/.exec(path)?.[1];
    if (!name || !isWsl(process.env)) return undefined;
    const image = await this.image().catch(() => undefined);
    return image && basename(image) === name ? image : undefined;
  }

  async close(): Promise<void> {
    await this.#caller?.then((caller) => caller.close()).catch(() => {});
  }

  #connect(): Promise<Caller> {
    this.#caller ??= import('../client/connect').then(({ connect }) => connect({}));
    this.#caller.catch(() => (this.#caller = undefined));
    return this.#caller;
  }
}
