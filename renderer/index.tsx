import { createRoot } from 'react-dom/client';
import { App } from './app';
import { ModelContext, openModel } from './model/model';

void openModel().then((model) =>
  createRoot(document.getElementById('root') as HTMLElement).render(
    <ModelContext value={model}>
      <App />
    </ModelContext>,
  ),
);
