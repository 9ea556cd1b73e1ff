// A clip's masked text, Markdown or OCR text is staged under its own hash, and must still go when the clip is deleted.
import { sha256, type Clip } from '../clipboard/clip';
import type { Core } from '../core/core';
import type { Stageable } from '../staging/staging';
import { messageOf } from '../system/errors';

/** For each core, the hash of the clip that each staged rendering came from. */
const origins = new WeakMap<Core, Map<string, string>>();

function track(core: Core): Map<string, string> {
  const clipOf = new Map<string, string>();
  origins.set(core, clipOf);
  core.history?.onDelete((hashes) => {
    const deleted = new Set(hashes);
    const renderings = [...clipOf].filter(([, clip]) => deleted.has(clip)).map(([rendering]) => rendering);
    for (const rendering of renderings) clipOf.delete(rendering);
    core.staging.remove(renderings).catch((error) => core.notices.log(messageOf(error)));
  });
  return clipOf;
}

export function stageRendering(core: Core, clip: Clip, { type, data }: Stageable): Promise<string> {
  if (data === clip.data) return core.staging.stage(clip);
  const hash = sha256(data);
  (origins.get(core) ?? track(core)).set(hash, clip.hash);
  return core.staging.stage({ type, data, hash });
}
