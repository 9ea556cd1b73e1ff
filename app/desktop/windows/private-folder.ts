// Windows ignores file modes. What makes a folder private there is its access list.
import { toNamespacedPath } from 'node:path';
import { UserError } from '../../system/errors';
import { loadKoffi } from './load-koffi';

const THIS_PROCESS_TOKEN = -4;
const TOKEN_USER = 1;
const SE_FILE_OBJECT = 1;
/** The access list, cut off from that of the parent folder. */
const PROTECTED_DACL = 0x80000004;

/** Gives the current user alone access to the folder and to all that is or will be in it. Elsewhere it does nothing. */
export function makePrivate(folder: string): void {
  if (process.platform !== 'win32') return;
  // Loaded here, so that importing this file costs other systems nothing.
  const koffi = loadKoffi();
  const advapi32 = koffi.load('advapi32.dll');
  const bind = (prototype: string) => advapi32.func(`int __stdcall ${prototype}`);
  const getTokenInformation = bind('GetTokenInformation(intptr, int, void *, uint32, _Out_ uint32 *)');
  const sidToText = bind('ConvertSidToStringSidW(void *, _Out_ void **)');
  const parse = bind('ConvertStringSecurityDescriptorToSecurityDescriptorW(str16, uint32, _Out_ void **, void *)');
  const getAccessList = bind('GetSecurityDescriptorDacl(void *, _Out_ int *, _Out_ void **, _Out_ int *)');
  const setSecurity = bind('SetNamedSecurityInfoW(str16, int, uint32, void *, void *, void *, void *)');
  const free = koffi.load('kernel32.dll').func('intptr __stdcall LocalFree(void *)');

  const user = Buffer.alloc(256);
  const [sid, descriptor, list] = [[null], [null], [null]];
  const isMade =
    getTokenInformation(THIS_PROCESS_TOKEN, TOKEN_USER, user, user.length, [0]) &&
    sidToText(koffi.decode(user, 'void *'), sid) &&
    parse(`D:P(A;OICI;FA;;;${koffi.decode.string16(sid[0])})`, 1, descriptor, null) &&
    getAccessList(descriptor[0], [0], list, [0]) &&
    setSecurity(toNamespacedPath(folder), SE_FILE_OBJECT, PROTECTED_DACL, null, null, list[0], null) === 0;
  free(sid[0]);
  free(descriptor[0]);
  if (!isMade) throw new UserError('unavailable', `${folder} can't be made private. Use a folder that you own.`);
}
