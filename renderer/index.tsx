import { createRoot } from 'react-dom/client';
import { App } from './app';
import { call } from './bridge';
import { ModelContext, openModel } from './model/model';

// After an error React leaves the page blank.
const restart = () => void call('restart');
const root = createRoot(document.getElementById('root') as HTMLElement, { onUncaughtError: restart });

openModel().then(
  (model) =>
    root.render(
      <ModelContext value={model}>
        <App />
      </ModelContext>,
    ),
  restart,
);
