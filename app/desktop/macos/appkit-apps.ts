// The frontmost app, which macOS tells without any permission.
import type { App } from '../desktop';
import type { Apps } from './focus';
import { catchUp, classNamed, ID, method, pooled, textOf } from './objc';

const sharedWorkspace = method(ID, 'sharedWorkspace');
const frontmostApplication = method(ID, 'frontmostApplication');
const bundleIdentifier = method(ID, 'bundleIdentifier');
const localizedName = method(ID, 'localizedName');
const processIdentifier = method<number>('int', 'processIdentifier');
const applicationWithPid = method(ID, 'runningApplicationWithProcessIdentifier:', 'int');
const activateWithOptions = method<boolean>('bool', 'activateWithOptions:', 'ulong');

const IGNORING_OTHER_APPS = 2;

function frontmost(): App | undefined {
  catchUp();
  const app = frontmostApplication(sharedWorkspace(classNamed('NSWorkspace')));
  const [name, pid] = [textOf(localizedName(app)), processIdentifier(app)];
  const id = textOf(bundleIdentifier(app)) ?? name;
  return id ? { id, name, pid, window: String(pid) } : undefined;
}

export const appKitApps: Apps = {
  frontmost: async () => pooled(frontmost),
  activate: async (pid) =>
    pooled(() => activateWithOptions(applicationWithPid(classNamed('NSRunningApplication'), pid), IGNORING_OTHER_APPS)),
};
