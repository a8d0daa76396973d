import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { MAX_CHAT_LENGTH, type ChatLine } from '../../../engine/contracts/api/chat.ts';
import type { Chat } from '../../sdk/api/chat.ts';
import { Problem } from '../parts/page.tsx';
import { useAction } from '../parts/use-api.ts';

export function ChatView({ chat, lines }: { chat: Chat; lines: readonly ChatLine[] }): JSX.Element {
  const [draft, setDraft] = useState('');
  const { problem, run } = useAction();
  const send = async (): Promise<void> => {
    await chat.say(draft);
    // The player may have gone on typing while the line was on its way.
    setDraft((typed) => (typed.startsWith(draft) ? typed.slice(draft.length) : typed));
  };
  return (
    <>
      <div class="chat-lines" role="log" aria-label="Chat lines" tabIndex={0}>
        <div>
          {lines.length === 0 && <p class="faint">Nothing has been said yet.</p>}
          {lines.map(({ id, nickname, text }) => (
            <p key={id}>
              <bdi class="speaker">{nickname}</bdi> <bdi>{text}</bdi>
            </p>
          ))}
        </div>
      </div>
      <Problem text={problem} />
      <form
        class="chat-form"
        onSubmit={(event) => {
          event.preventDefault();
          if (draft.trim() !== '') run(send);
        }}
      >
        <label>
          <input
            aria-label="Message"
            placeholder="Message"
            dir="auto"
            autoComplete="off"
            enterKeyHint="send"
            maxLength={MAX_CHAT_LENGTH}
            value={draft}
            onInput={(event) => setDraft(event.currentTarget.value)}
          />
        </label>
        <button class="button small">Send</button>
      </form>
    </>
  );
}
