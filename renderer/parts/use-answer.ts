import { useEffect, useEffectEvent, useState } from 'react';

/** The answer to `ask`, asked again whenever `key` changes. The last answer stays until the next one is in. */
export function useAnswer<Answer>(ask: () => Promise<Answer>, key?: unknown): Answer | undefined {
  const [answer, setAnswer] = useState<Answer>();
  const askNow = useEffectEvent(ask);
  useEffect(() => {
    let wanted = true;
    askNow().then(
      (value) => wanted && setAnswer(value),
      () => wanted && setAnswer(undefined),
    );
    return () => void (wanted = false);
  }, [key]);
  return answer;
}
