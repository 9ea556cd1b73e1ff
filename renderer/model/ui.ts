import type { View } from '../../main/bridge';
import { messageOf } from '../format';
import { Store } from './store';

export interface Toast {
  tone: 'info' | 'busy' | 'error';
  text: string;
  undoable?: boolean;
}

export interface Question {
  title: string;
  detail: string;
  /** The destructive answers. Cancel is always offered, and has the focus. */
  answers: string[];
  settle(answer: string | undefined): void;
}

interface UiState {
  visible: boolean;
  /** When the window was last opened, which is what "today" is measured from. */
  openedAt: number;
  view: View;
  menuOpen: boolean;
  canUndo: boolean;
  toast?: Toast;
  question?: Question;
  /** The messages of the notices that were closed. */
  dismissed: string[];
}

const TOAST_MS = 8000;

/** What is on screen, apart from the clips. */
export class Ui extends Store<UiState> {
  #toastTimer: ReturnType<typeof setTimeout> | undefined;

  constructor() {
    super({ visible: false, openedAt: Date.now(), view: 'clips', menuOpen: false, canUndo: false, dismissed: [] });
  }

  open(view: View): void {
    this.say(undefined);
    this.update({ view, menuOpen: false });
  }

  hidden(): void {
    this.state.question?.settle(undefined);
    this.open('clips');
    this.update({ visible: false });
  }

  say(toast: Toast | undefined): void {
    clearTimeout(this.#toastTimer);
    const shown = this.state.visible ? toast : undefined;
    this.update({ toast: shown });
    if (shown && shown.tone !== 'busy') this.#toastTimer = setTimeout(() => this.say(undefined), TOAST_MS);
  }

  /** Lets work run on, and shows why if it fails. */
  attempt(work: Promise<unknown>): void {
    work.catch((error) => this.say({ tone: 'error', text: messageOf(error) }));
  }

  /** Undefined is Cancel. */
  ask(question: Omit<Question, 'settle'>): Promise<string | undefined> {
    if (!this.state.visible || this.state.question) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      const settle = (answer: string | undefined) => {
        this.update({ question: undefined });
        resolve(answer);
      };
      this.update({ question: { ...question, settle } });
    });
  }
}
