import type { ComponentProps } from 'react';

type Props = { on: boolean; set(on: boolean): void } & ComponentProps<'button'>;

export function Switch({ on, set, ...props }: Props) {
  return (
    <button type="button" role="switch" className="switch" aria-checked={on} onClick={() => set(!on)} {...props} />
  );
}
