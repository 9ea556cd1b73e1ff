// macOS lets an app send or see keys only with the Accessibility permission. It is asked for when first needed.
import { app, dialog, systemPreferences } from 'electron';
import type { Config } from '../app/config/schema';
import type { Settings } from '../app/config/settings';
import { APP_NAME } from './launch';

const explained = new Set<string>();

function hasAccessibility(reason: string): boolean {
  if (process.platform !== 'darwin' || systemPreferences.isTrustedAccessibilityClient(false)) return true;
  if (explained.has(reason)) return false;
  explained.add(reason);
  void ask(reason);
  return false;
}

async function ask(reason: string): Promise<void> {
  app.focus({ steal: true });
  const { response } = await dialog.showMessageBox({
    message: `Allow ${APP_NAME} under Accessibility?`,
    detail: `${reason} No key is kept or logged. Pasting a screenshot with your terminal's own key needs no permission.`,
    buttons: ['Continue', 'Not Now'],
    cancelId: 1,
  });
  if (response === 0) systemPreferences.isTrustedAccessibilityClient(true);
}

export const maySendKeys = (): boolean =>
  hasAccessibility('To paste for you, it has to press Command-V. Until then, what you pick is only copied.');

export function explainKeyHook(settings: Settings): void {
  const check = ({ paste }: Config) =>
    paste.mode === 'type' && hasAccessibility('To type a path, it has to notice the paste key and then press keys.');
  check(settings.current);
  settings.onChange(check);
}
