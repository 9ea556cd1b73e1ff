// Writes dist/THIRD-PARTY-LICENSES.txt. Bundling drops the notices that these libraries ask us to pass on.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../../app/system/package';
import { thirdPartyNotices } from './notices';

writeFileSync(join(packageRoot, 'dist/THIRD-PARTY-LICENSES.txt'), thirdPartyNotices(packageRoot));
