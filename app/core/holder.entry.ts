// Keeps a copy pasteable after the command or app that set it has exited, as xclip does. Ends with the next copy.
import { once } from 'node:events';
import type { Config } from '../config/schema';
import { openDesktop } from '../desktop/open';
import { asBuffer } from '../system/rpc';

async function hold(): Promise<void> {
  const desktop = await openDesktop(process.argv[2] as Config['backend']);
  const serial = await desktop.serial();
  process.once('disconnect', abandon).send?.('ready');
  const [{ formats, conditional }] = (await once(process, 'message')) as [
    { formats: [string, Uint8Array][]; conditional: boolean },
  ];
  process.off('disconnect', abandon);
  const content = new Map(formats.map(([format, bytes]) => [format, asBuffer(bytes)]));
  const holding = await desktop.write(content, conditional ? { ifSerial: serial } : {});
  desktop.onLost(abandon);
  // A paste that is under way gets time to finish.
  desktop.onChange(() => setTimeout(abandon, 1000));
  process.send?.('done', () => holding || abandon());
}

const abandon = () => process.exit();
hold().catch(() => process.exit(1));
