import { useLayoutEffect, useState } from 'preact/hooks';
import type { SwitchName } from '../../sdk/index.ts';
import { preferences } from '../platform.ts';

export function useSwitch(name: SwitchName): boolean {
  const [isOn, setIsOn] = useState(preferences.isOn(name));
  useLayoutEffect(() => {
    const life = new AbortController();
    preferences.follow(name, life.signal, setIsOn);
    return () => life.abort();
  }, [name]);
  return isOn;
}
