import type { KeyboardEvent } from 'react';
import type { Question } from '../model/ui';
import { Modal } from './modal';

function moveFocus({ key, target }: KeyboardEvent): void {
  const button = target as HTMLElement;
  const next = { ArrowLeft: button.previousElementSibling, ArrowRight: button.nextElementSibling }[key];
  (next as HTMLElement | null | undefined)?.focus();
}

export function Confirmation({ question: { title, detail, answers, settle } }: { question: Question }) {
  return (
    <Modal
      className="confirmation"
      role="alertdialog"
      aria-labelledby="question"
      aria-describedby="question-detail"
      close={() => settle(undefined)}
    >
      <h2 id="question">{title}</h2>
      <p id="question-detail">{detail}</p>
      <div className="answers" onKeyDown={moveFocus}>
        <button className="button" onClick={() => settle(undefined)}>
          Cancel
        </button>
        {answers.map((answer) => (
          <button key={answer} className="button danger" onClick={() => settle(answer)}>
            {answer}
          </button>
        ))}
      </div>
    </Modal>
  );
}
