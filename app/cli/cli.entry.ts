#!/usr/bin/env node
import { version } from '../system/package';

console.log(version);
