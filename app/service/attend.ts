// Keeps the service attached to its desktop, with the paste machinery running on each connection.
import type { Core } from '../core/core';
import type { Connection, DesktopLink } from '../core/link';
import type { ClipPaths } from '../paste/clip-paths';
import { Delivery } from '../paste/deliver';
import { Offers } from '../paste/offers';
import type { Paster } from '../paste/paster';
import { Typist } from '../paste/typist';
import { messageOf } from '../system/errors';

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 30_000;

type ResidentCore = Core & { link: DesktopLink; paths: ClipPaths };

function startPasting({ paths, settings, notices, makeClip }: ResidentCore, { desktop, watcher }: Connection) {
  const onError = (error: unknown) => notices.raise('paste', messageOf(error));
  const offers = new Offers({ desktop, watcher, paths, settings, onError });
  const typist = new Typist({ desktop, watcher, offers, paths, settings, notices });
  return {
    paster: new Delivery({ desktop, watcher, offers, typist, paths, settings, makeClip }),
    async stop() {
      typist.stop();
      await offers.stop();
    },
  };
}

export function attendDesktop(core: ResidentCore, onChange: () => void): { paster: Paster; stop(): Promise<void> } {
  const { link, notices, settings } = core;
  let pasting: ReturnType<typeof startPasting> | undefined;
  let retry: NodeJS.Timeout | undefined;
  let { backend } = settings.current;
  let stopped = false;

  function attach(connection: Connection): void {
    const { desktop, watcher } = connection;
    clearTimeout(retry);
    notices.clear('desktop');
    notices.log(`Watching the ${desktop.name} clipboard.`);
    pasting = startPasting(core, connection);
    watcher.onFailure((error) => notices.raise('clipboard', messageOf(error)));
    // Failures reach the user through `onFailure` and `onLost`.
    watcher.current().catch(() => {});
    desktop.holdQuittingOwners?.(() => watcher.current()).catch(() => {});
    onChange();
  }

  function reconnect(delay: number): void {
    link.connect().catch((error: unknown) => {
      if (stopped) return;
      notices.raise('desktop', messageOf(error));
      retry = setTimeout(() => reconnect(Math.min(delay * 2, LAST_RETRY_MS)), delay).unref();
    });
  }

  async function switchBackend(): Promise<void> {
    await pasting?.stop();
    await link.disconnect().finally(() => reconnect(FIRST_RETRY_MS));
  }

  const stops = [
    link.onConnect(attach),
    link.onLost((error) => {
      notices.raise('desktop', error.message);
      void pasting?.stop();
      onChange();
      retry = setTimeout(() => reconnect(FIRST_RETRY_MS), FIRST_RETRY_MS).unref();
    }),
    settings.onChange((config) => {
      if (config.backend !== backend) switchBackend().catch((error: unknown) => notices.log(messageOf(error)));
      backend = config.backend;
    }),
  ];
  if (link.connection) attach(link.connection);
  else reconnect(FIRST_RETRY_MS);

  const connected = () => link.connect().then(() => (pasting as ReturnType<typeof startPasting>).paster);
  return {
    paster: {
      focusedApp: () =>
        connected()
          .then((paster) => paster.focusedApp())
          .catch(() => undefined),
      paste: async (...args) => (await connected()).paste(...args),
      copy: async (...args) => (await connected()).copy(...args),
      pasteCurrentAsPath: async () => (await connected()).pasteCurrentAsPath(),
    },
    async stop() {
      stopped = true;
      clearTimeout(retry);
      stops.forEach((stop) => stop());
      await pasting?.stop();
    },
  };
}
