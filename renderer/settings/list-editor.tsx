import { X } from 'lucide-react';
import { useState, type SubmitEvent } from 'react';
import type { Row } from './sections';

export type Entry = string | { app: string; pasteKey?: string };

interface Props {
  id: string;
  row: Row;
  entries: Entry[];
  save(entries: Entry[]): Promise<boolean>;
}

const nameOf = (entry: Entry) => (typeof entry === 'string' ? entry : entry.app);

export function ListEditor({ id, row, entries, save }: Props) {
  const [name, setName] = useState('');
  const [pasteKey, setPasteKey] = useState('');
  const isTerminals = row.key === 'paste.terminals';

  async function add(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    // Spaces count in a pattern.
    const text = row.key === 'ignore.patterns' ? name : name.trim();
    const entry = isTerminals ? { app: text, pasteKey: pasteKey.trim() || undefined } : text;
    if (!text || !(await save([...entries.filter((other) => nameOf(other) !== text), entry]))) return;
    setName('');
    setPasteKey('');
  }

  function remove(index: number): void {
    document.getElementById(id)?.focus();
    void save(entries.toSpliced(index, 1));
  }

  return (
    <div className="list-editor">
      <ul>
        {entries.map((entry, index) => (
          <li key={index}>
            <code>{nameOf(entry)}</code>
            {typeof entry !== 'string' && entry.pasteKey && <span className="faint">{entry.pasteKey}</span>}
            <button className="icon-button" aria-label={`Remove ${nameOf(entry)}`} onClick={() => remove(index)}>
              <X />
            </button>
          </li>
        ))}
      </ul>
      <form onSubmit={(event) => void add(event)}>
        <input
          id={id}
          placeholder={`Such as ${row.example}`}
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
        {isTerminals && (
          <input
            aria-label="Paste key"
            placeholder="Paste key (optional)"
            value={pasteKey}
            onChange={({ target }) => setPasteKey(target.value)}
          />
        )}
        <button className="button">Add</button>
      </form>
    </div>
  );
}
