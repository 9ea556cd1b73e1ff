// `_claude-utils._tcp`. Only the port is taken from an announcement: the service is always on the loopback address.
import { Bonjour } from 'bonjour-service';
import { setTimeout as sleep } from 'node:timers/promises';
import { version } from '../system/package';

const TYPE = 'claude-utils';
const BROWSE_MS = 500;
const MAX_PORTS = 8;

export function announce(port: number, onError: (error: unknown) => void): () => Promise<void> {
  const bonjour = new Bonjour({}, onError);
  bonjour.publish({ name: `claude-utils-${port}-${process.pid}`, type: TYPE, port, txt: { version }, probe: false });
  return () => new Promise((resolve) => bonjour.unpublishAll(() => bonjour.destroy(resolve)));
}

export async function announcedPorts(): Promise<number[]> {
  const ports = new Set<number>();
  // With no network there is nothing to find.
  const bonjour = new Bonjour({}, () => undefined);
  bonjour.find({ type: TYPE }, ({ port }) => port && ports.add(port));
  await sleep(BROWSE_MS);
  bonjour.destroy();
  return [...ports].slice(0, MAX_PORTS);
}
