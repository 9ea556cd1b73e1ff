import { Check } from 'lucide-react';
import { useState } from 'react';
import { call } from '../bridge';
import { messageOf } from '../format';
import { useAnswer } from '../parts/use-answer';
import { Line } from './setting';

export function ConnectClaude() {
  const [attempt, setAttempt] = useState<{ busy?: boolean; done?: boolean; problem?: string }>({});
  const connected = useAnswer(() => call('isClaudeConnected')) || attempt.done === true;

  function connect(): void {
    if (attempt.busy || connected) return;
    setAttempt({ busy: true });
    call('connectClaude').then(
      () => setAttempt({ done: true }),
      (error) => setAttempt({ problem: messageOf(error) }),
    );
  }

  return (
    <Line
      label="Claude Code"
      detail={
        attempt.done
          ? 'Its next session has the clipboard tools.'
          : 'Let it read the clipboard and search recent clips.'
      }
      problem={attempt.problem}
    >
      <button className={connected ? 'connected' : 'button primary'} aria-disabled={connected} onClick={connect}>
        {connected && <Check />}
        {connected ? 'Connected' : attempt.busy ? 'Connecting…' : 'Connect'}
      </button>
    </Line>
  );
}
