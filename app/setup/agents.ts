// The agents that `setup` knows, and registering the stdio bridge with each.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import which from 'which';
import { envValue } from '../config/home';
import { bridgeEntry, isServerEntry, SERVER_NAME, updatedEntry, type Scope, type ServerEntry } from './bridge';
import { claudeUserRegistry, findProgram } from './claude-code';
import { jsonFormat, tomlFormat } from './formats';
import { fileRegistry, type Registry } from './registry';

interface Agent {
  title: string;
  user(): Registry;
  project(): Registry;
  /** What this agent needs in an entry besides the command. */
  options?: object;
}

/** Codex gives a server only a few of its variables. These name the desktop and the service. */
const FORWARDED = [
  ...['DISPLAY', 'XAUTHORITY', 'WAYLAND_DISPLAY', 'XDG_RUNTIME_DIR', 'XDG_CURRENT_DESKTOP'],
  ...['WSL_DISTRO_NAME', 'WSL_INTEROP', 'CLAUDE_UTILS_PORT', 'CLAUDE_UTILS_TOKEN'],
];

const geminiSettings = (root: string) =>
  fileRegistry(resolve(root, '.gemini/settings.json'), jsonFormat({ comments: true }));

/** By the name of each one's command. */
const AGENTS = {
  claude: {
    title: 'Claude Code',
    user: claudeUserRegistry,
    project: () => fileRegistry(resolve('.mcp.json'), jsonFormat({ comments: false })),
  },
  codex: {
    title: 'Codex',
    user: () => fileRegistry(join(envValue('CODEX_HOME') ?? join(homedir(), '.codex'), 'config.toml'), tomlFormat),
    project: () => fileRegistry(resolve('.codex/config.toml'), tomlFormat),
    options: { env_vars: FORWARDED },
  },
  gemini: {
    title: 'Gemini CLI',
    user: () => geminiSettings(envValue('GEMINI_CLI_HOME') ?? homedir()),
    project: () => geminiSettings('.'),
  },
} satisfies Record<string, Agent>;

export type AgentName = keyof typeof AGENTS;
export const AGENT_NAMES = Object.keys(AGENTS) as AgentName[];

const agent = (name: AgentName): Agent => AGENTS[name];
const entryFor = (name: AgentName, scope: Scope): ServerEntry => ({ ...bridgeEntry(scope), ...agent(name).options });

export const agentTitle = (name: AgentName): string => agent(name).title;

export const isAgentInstalled = (name: AgentName): boolean => findProgram(name) !== undefined;

/** Registers the bridge, and returns a sentence that says what was done. */
export async function connectAgent(name: AgentName, scope: Scope = 'user'): Promise<string> {
  const registry = agent(name)[scope]();
  const existing = (await registry.servers())[SERVER_NAME];
  const entry = updatedEntry(existing, entryFor(name, scope));
  if (isDeepStrictEqual(structuredClone(existing), structuredClone(entry))) {
    return `${agentTitle(name)} is already connected, in ${registry.path}.`;
  }
  await registry.put(entry);
  return `${agentTitle(name)} is connected, in ${registry.path}. Its next session has the clipboard tools.`;
}

export async function disconnectAgent(name: AgentName, scope: Scope = 'user'): Promise<string> {
  const registry = agent(name)[scope]();
  return (await registry.remove())
    ? `${agentTitle(name)} is disconnected: the entry is gone from ${registry.path}.`
    : `${agentTitle(name)} was not connected in ${registry.path}.`;
}

/** What `connectAgent` would do, for doing it by hand. */
export function agentInstructions(name: AgentName, scope: Scope): { heading: string; text: string } {
  const registry = agent(name)[scope]();
  return { heading: `${agentTitle(name)} (${registry.path})`, text: registry.instructions(entryFor(name, scope)) };
}

export interface Registration {
  path: string;
  /** What the entry runs and no longer exists, as after a move or a Node upgrade. */
  missing?: string;
}

/** Our entry, or one that the user wrote under another name. */
export async function findRegistration(name: AgentName, scope: Scope): Promise<Registration | undefined> {
  const registry = agent(name)[scope]();
  const servers = await registry.servers();
  const runsUs = (entry: unknown) => isServerEntry(entry) && /claude-utils(\.cmd)?$/.test(entry.command);
  const entry = servers[SERVER_NAME] ?? Object.values(servers).find(runsUs);
  if (!entry) return undefined;
  if (!isServerEntry(entry)) return { path: registry.path };
  const script = entry.args?.find((argument) => String(argument).endsWith('cli.cjs'));
  if (!(await which(entry.command, { nothrow: true }))) return { path: registry.path, missing: entry.command };
  return { path: registry.path, missing: script && !existsSync(script) ? script : undefined };
}

/** Reads the agent's settings; starts nothing. */
export async function isAgentConnected(name: AgentName): Promise<boolean> {
  const registration = await findRegistration(name, 'user').catch(() => undefined);
  return registration !== undefined && !registration.missing;
}
