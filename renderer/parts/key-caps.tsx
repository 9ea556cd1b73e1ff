import { isMac } from '../bridge';
import { keyCaps } from '../keys';

export function KeyCaps({ chord }: { chord: string }) {
  return (
    <span className="keys">
      {keyCaps(chord, isMac).map((cap, index) => (
        <kbd key={index}>{cap}</kbd>
      ))}
    </span>
  );
}
