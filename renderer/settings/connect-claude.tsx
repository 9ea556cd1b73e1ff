import { Check } from 'lucide-react';
import { useState } from 'react';
import { call } from '../bridge';
import { messageOf } from '../format';
import { useAnswer } from '../parts/use-answer';
import { Line } from './setting';

export function ConnectClaude() {
  const [attempt, setAttempt] = useState<{ busy?: boolean; done?: string; problem?: string }>({});
  const connected = useAnswer(() => call('isClaudeConnected')) || attempt.done !== undefined;

  function connect(): void {
    if (attempt.busy || connected) return;
    setAttempt({ busy: true });
    call('connectClaude').then(
      (done) => setAttempt({ done }),
      (error) => setAttempt({ problem: messageOf(error) }),
    );
  }

  return (
    <Line
      label="Claude Code"
      detail={attempt.done ?? 'Let it read the clipboard and search recent clips.'}
      problem={attempt.problem}
    >
      <button className={connected ? 'connected' : 'button primary'} aria-disabled={connected} onClick={connect}>
        {connected && <Check />}
        {connected ? 'Connected' : attempt.busy ? 'Connecting…' : 'Connect'}
      </button>
    </Line>
  );
}
