// How this copy of claude-utils was installed.
import { packageRoot } from '../system/package';

/** Inside an Electron app of its own, as opposed to a checkout or an npm package. */
export const isPackaged = Boolean(process.versions.electron) && /[\\/]resources[\\/]app(\.asar)?$/i.test(packageRoot);

/** The AppImage that we run from. It is mounted anew each time, and any other one's variables may be inherited. */
export function appImage(): string | undefined {
  const { APPIMAGE, APPDIR } = process.env;
  return APPDIR && packageRoot.startsWith(APPDIR) ? APPIMAGE : undefined;
}
