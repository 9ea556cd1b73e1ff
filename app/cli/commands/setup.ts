import { compositorBinding } from '../../desktop/wayland/binding';
import {
  AGENT_NAMES,
  agentInstructions,
  connectAgent,
  disconnectAgent,
  findRegistration,
  isAgentInstalled,
  type AgentName,
} from '../../setup/agents';
import { bridgeEntry, SERVER_NAME, type Scope } from '../../setup/bridge';
import { messageOf } from '../../system/errors';
import { complain, fail, say } from '../output';

interface SetupOptions {
  project?: boolean;
  print?: boolean;
  remove?: boolean;
}

/** A project gets only .mcp.json unless others are named, since its files are shared with other people. */
async function usualAgents(scope: Scope, { remove }: SetupOptions): Promise<AgentName[]> {
  const found: AgentName[] = [];
  for (const name of AGENT_NAMES) {
    const registered = remove && (await findRegistration(name, scope).catch(() => undefined));
    if (registered || (scope === 'user' && isAgentInstalled(name))) found.push(name);
  }
  return found.length > 0 ? found : ['claude'];
}

export async function setup(named: AgentName[], options: SetupOptions): Promise<void> {
  const scope = options.project ? 'project' : 'user';
  const agents = named.length > 0 ? [...new Set(named)] : await usualAgents(scope, options);
  for (const name of agents) {
    if (options.print) {
      // Only the entry goes to stdout, so that it can be redirected.
      const { heading, text } = agentInstructions(name, scope);
      console.error('%s', `# ${heading}`);
      await say(text);
    } else {
      await (options.remove ? disconnectAgent : connectAgent)(name, scope).then(say, (error) => fail(messageOf(error)));
    }
  }
  if (options.remove) return;
  if (scope === 'project' && bridgeEntry(scope).command !== SERVER_NAME) {
    complain('The entry names paths on this machine, because claude-utils is not on PATH. It will work only here.');
  }
  const binding = compositorBinding(process.env);
  if (!binding) return;
  const advice = `\nThis desktop takes shortcuts from its own settings. To open the picker, add:\n\n${binding}`;
  if (options.print) console.error('%s', advice);
  else await say(advice);
}
