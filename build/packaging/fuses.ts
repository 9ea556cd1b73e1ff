// Reads the fuses back from a built binary.
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';

const ENABLED = '1'.charCodeAt(0);

/** Each fuse by its name in electron-builder.yml. */
export async function readFuses(executable: string): Promise<Record<string, boolean>> {
  const wire = await getCurrentFuseWire(executable);
  const fuses = Object.values(FuseV1Options).filter((fuse) => typeof fuse === 'number');
  const nameOf = (fuse: FuseV1Options) => FuseV1Options[fuse].replace(/^./, (first) => first.toLowerCase());
  return Object.fromEntries(fuses.map((fuse) => [nameOf(fuse), Number(wire[fuse]) === ENABLED]));
}

export async function checkFuses(executable: string, wanted: object): Promise<void> {
  const found = await readFuses(executable);
  const wrong = Object.entries(wanted).filter(([name, state]) => name in found && found[name] !== state);
  if (wrong.length > 0) throw new Error(`${executable} has the wrong fuses: ${wrong.map(([name]) => name).join(', ')}`);
}
