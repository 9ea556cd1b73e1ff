// The OCR process.
import { createRequire } from 'node:module';
import { constants, setPriority } from 'node:os';
import { dirname, join } from 'node:path';
import { createWorker, OEM } from 'tesseract.js';
import { serve } from '../system/rpc';
import { withImage } from './decode';

setPriority(constants.priority.PRIORITY_LOW);
const data = dirname(createRequire(import.meta.filename).resolve('@tesseract.js-data/eng'));
const reader = createWorker('eng', OEM.LSTM_ONLY, { langPath: join(data, '4.0.0_best_int'), cacheMethod: 'none' });

const api = {
  async recognize(image: Uint8Array): Promise<string> {
    const page = await withImage(image, (open) => open().greyscale().png().toBuffer());
    return (await (await reader).recognize(page)).data.text.trim();
  },
};

export type OcrApi = typeof api;
serve(api);
