// Remembers whether the native calls work with this release on this macOS.
import { readFile, writeFile } from 'node:fs/promises';
import { release } from 'node:os';
import { join } from 'node:path';
import { ensureHome } from '../../config/home';
import { withDeadline } from '../../system/deadline';
import { codeOf, messageOf, UserError } from '../../system/errors';
import { version } from '../../system/package';

const DEADLINE_MS = 20_000;
const PASSED = 'passed';

export const noSession = (): UserError =>
  new UserError('unavailable', 'There is no pasteboard here. Run claude-utils in your desktop session.');

/** Running out of time, or being told to stop, says nothing about the calls. */
const isInconclusive = (error: unknown) =>
  codeOf(error) === 'timeout' || /\(SIG(INT|TERM|HUP|KILL)\)/.test(messageOf(error));

/** `check` resolves false outside a desktop session, and fails if a call does. */
export async function requireSoundNativeCalls(home: string, check: () => Promise<boolean>): Promise<void> {
  const file = join(home, 'macos-check.txt');
  const subject = `claude-utils ${version} on Darwin ${release()} ${process.arch}: `;
  const remembered = await readFile(file, 'utf8').catch(() => '');
  let verdict = remembered.startsWith(subject) ? remembered.slice(subject.length).trim() : '';
  if (!verdict) {
    const outcome = await withDeadline(check(), DEADLINE_MS, "macOS's pasteboard did not answer.").then(
      (hasSession) => hasSession && PASSED,
      (error: unknown) => (isInconclusive(error) ? Promise.reject(error) : `failed (${messageOf(error)})`),
    );
    if (!outcome) throw noSession();
    verdict = outcome;
    // Where it can't be kept, the check runs again next time.
    const keep = async () => (ensureHome(home), writeFile(file, `${subject}${outcome}\n`, { mode: 0o600 }));
    await keep().catch(() => {});
  }
  if (verdict === PASSED) return;
  const remedy = `The tray app works without them: run "claude-utils start". Delete ${file} to check again.`;
  throw new UserError('unavailable', `The check of the native macOS calls ${verdict}. ${remedy}`);
}
