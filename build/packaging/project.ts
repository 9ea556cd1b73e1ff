// What the packages say about the project. Its addresses come from the repository that the release workflow runs in.
import { author, description, license, name, version } from '../../package.json';

export const project = { name, version, description, license, maintainer: author };

export function homepage(env: NodeJS.ProcessEnv = process.env): string | undefined {
  const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: repository } = env;
  return server && repository ? `${server}/${repository}` : undefined;
}
