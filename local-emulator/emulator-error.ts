/** A failure that the user can mend. Its message names the cause and the fix: print it bare. */
export class EmulatorError extends Error {
  override readonly name = 'EmulatorError';
}
