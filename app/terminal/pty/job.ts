// What the wrapper and job-control.entry.ts say to each other.
import type { Ending, Launch } from './pty';

export type JobRequest = { launch: Launch; terminal: string; stderr?: number } | { signal: NodeJS.Signals };

export type JobReport = 'started' | 'stopped' | Ending;
