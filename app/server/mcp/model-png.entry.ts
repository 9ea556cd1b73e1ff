// The process that makes a PNG for the one tool that promises that type.
import { withImage } from '../../images/decode';
import { MODEL_MAX_BYTES, MODEL_MAX_SIDE } from '../../images/model-limits';
import { serve } from '../../system/rpc';

const api = {
  /** A PNG can't trade quality for size, so it loses pixels until it fits. */
  fit: (image: Uint8Array) =>
    withImage(image, async (open) => {
      for (let side = MODEL_MAX_SIDE; ; side = Math.floor(side * 0.7)) {
        const png = await open().resize(side, side, { fit: 'inside', withoutEnlargement: true }).png().toBuffer();
        if (png.length <= MODEL_MAX_BYTES) return png;
      }
    }),
};

export type ModelPngApi = typeof api;
serve(api);
