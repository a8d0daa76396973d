/** Does what the event names, so that one function can show each behaviour of Lambda. */
import { Console } from 'node:console';
import { threadId } from 'node:worker_threads';

const forever = () => new Promise(() => {});

const actions = {
  echo: (event) => event,
  thread: () => threadId,
  variables: () => process.env,
  context: (_event, context) => ({ ...context, remainingMs: context.getRemainingTimeInMillis() }),
  text: ({ length }) => 'x'.repeat(length),
  hang() {
    console.log('hanging');
    return forever();
  },
  fail() {
    throw new RangeError('out of bounds');
  },
  exit() {
    process.stdout.write('last words');
    process.exit(3);
  },
  throwLater() {
    setTimeout(() => actions.fail(), 0);
    return forever();
  },
  hoard() {
    const hoard = [];
    for (;;) hoard.push(Array.from({ length: 10_000 }));
  },
  leaveTimer: () => void setTimeout(() => {}, 60_000),
  leaveUnrefTimer: () => void setTimeout(() => {}, 60_000).unref(),
  console: ({ method, text }) => console[method](text),
  stdout: ({ text }) => new Console(process.stdout).log(text),
  work({ rounds }) {
    let total = 0;
    for (let round = 0; round < rounds; round++) total += Math.sqrt(round);
    return total;
  },
};

export const handler = async (event, context) => actions[event.do](event, context);
