import { useState, type KeyboardEvent } from 'react';
import { isMac } from '../bridge';
import { chordOf } from '../keys';
import { useModel } from '../model/model';
import { useStore } from '../model/store';
import { KeyCaps } from '../parts/key-caps';
import { Modal } from '../parts/modal';
import { commandEntries, runCommand, type CommandName } from './commands';

const reveal = (element: HTMLElement | null) => element?.scrollIntoView({ block: 'nearest' });
// A dialog reads the attribute when it opens, and React never sets it.
const takeFocus = (input: HTMLElement | null) => input?.setAttribute('autofocus', '');

export function ActionsMenu() {
  const model = useModel();
  useStore(model.list);
  const [query, setQuery] = useState('');
  const [cursor, setCursor] = useState(0);
  const available = commandEntries(model).filter(([, { when }]) => when !== false);
  const entries = available.filter(([, { label }]) => label.toLowerCase().includes(query.trim().toLowerCase()));
  const current = entries[cursor]?.[0];

  const close = () => model.ui.update({ menuOpen: false });
  function run(name: CommandName | undefined): void {
    if (!name) return;
    close();
    runCommand(model, name);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return;
    const chord = chordOf(event, isMac);
    const step = { Up: -1, Down: 1, 'Shift+Tab': -1, Tab: 1 }[chord];
    const direct = available.find(([, command]) => command.chord === chord)?.[0];
    if (step) setCursor((cursor + step + entries.length) % (entries.length || 1));
    else if (chord === 'Enter') run(current);
    else if (chord === 'Mod+K' || chord === 'Escape') close();
    else if (direct) run(direct);
    else return;
    event.preventDefault();
  }

  return (
    <Modal className="actions-menu" aria-label="Actions" close={close}>
      <div
        id="actions"
        tabIndex={-1}
        role="listbox"
        aria-label="Actions"
        onMouseDown={(event) => event.preventDefault()}
      >
        {entries.map(([name, { label, icon: Icon, chord }]) => (
          <div
            key={name}
            id={`action-${name}`}
            ref={name === current ? reveal : undefined}
            role="option"
            aria-selected={name === current}
            onClick={() => run(name)}
          >
            <Icon />
            <span className="title">{label}</span>
            {chord && <KeyCaps chord={chord} />}
          </div>
        ))}
        {entries.length === 0 && <p className="faint">No such action</p>}
      </div>
      <input
        ref={takeFocus}
        role="combobox"
        aria-label="Search actions"
        aria-controls="actions"
        aria-expanded
        aria-activedescendant={current && `action-${current}`}
        placeholder="Search actions…"
        value={query}
        onKeyDown={onKeyDown}
        onChange={({ target }) => {
          setQuery(target.value);
          setCursor(0);
        }}
      />
    </Modal>
  );
}
