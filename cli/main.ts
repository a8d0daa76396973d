import { messageOf } from '../engine/errors.ts';
import { createProgram } from './program.ts';

try {
  await createProgram().parseAsync();
} catch (error) {
  const wantsStack = process.env['GHOSTLOOP_DEBUG'] !== undefined;
  console.error(wantsStack ? error : `error: ${messageOf(error)}`);
  // Whatever had already started must not keep a failed command alive.
  process.exit(1);
}
