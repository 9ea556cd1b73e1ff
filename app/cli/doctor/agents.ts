// From the service to an agent: the bridge answers, and each agent knows of it.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { homedir } from 'node:os';
import { AGENT_NAMES, agentTitle, findRegistration, isAgentInstalled, type AgentName } from '../../setup/agents';
import { bridgeEntry } from '../../setup/bridge';
import { version } from '../../system/package';
import { check, failed, ok, warn, type Check, type Finding } from './check';

const HANDSHAKE_DEADLINE_MS = 20_000;

/** Runs the very command that `setup` registers. */
async function bridgeFinding(): Promise<Finding> {
  const { command, args, env } = bridgeEntry('user');
  const client = new Client({ name: 'claude-utils doctor', version });
  const environment = { ...(process.env as Record<string, string>), ...env };
  try {
    const transport = new StdioClientTransport({ command, args, env: environment, stderr: 'ignore' });
    await client.connect(transport, { timeout: HANDSHAKE_DEADLINE_MS });
    const { tools } = await client.listTools({}, { timeout: HANDSHAKE_DEADLINE_MS });
    return ok(`The stdio bridge answers, with ${tools.length} tools.`);
  } finally {
    await client.close();
  }
}

export const checkBridge = (): Promise<Check> => check('MCP', bridgeFinding, 'To see why, run: claude-utils mcp');

async function agentFinding(name: AgentName): Promise<Finding> {
  // A project's entry overrides the user's.
  const inProject = await findRegistration(name, 'project');
  const found = inProject ?? (await findRegistration(name, 'user'));
  const setup = `claude-utils setup ${name}${inProject && process.cwd() !== homedir() ? ' --project' : ''}`;
  if (found?.missing) return failed(`Its entry in ${found.path} runs ${found.missing}, which does not exist.`, setup);
  if (found) return ok(`Registered in ${found.path}.`);
  return isAgentInstalled(name)
    ? warn('It is installed, but has no clipboard tools.', setup)
    : warn('It was not found on PATH.', `Once it is installed: ${setup}`);
}

/** Claude Code, and whichever others are installed. */
export function checkAgents(): Promise<Check[]> {
  const names = AGENT_NAMES.filter((name) => name === 'claude' || isAgentInstalled(name));
  const fix = (name: AgentName) => `Correct that file, then run: claude-utils setup ${name}`;
  return Promise.all(names.map((name) => check(agentTitle(name), () => agentFinding(name), fix(name))));
}
