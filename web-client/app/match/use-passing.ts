import { useEffect, useState } from 'preact/hooks';

const SHOWN_MS = 7000;

/** Gives `value` for long enough to read a sentence, each time that it changes. */
export function usePassing<Value>(value: Value | undefined): Value | undefined {
  const [passed, setPassed] = useState<Value>();
  useEffect(() => {
    const timer = setTimeout(() => setPassed(value), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return value === passed ? undefined : value;
}
