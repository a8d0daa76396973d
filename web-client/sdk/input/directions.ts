import type { Stage } from '../drawing.ts';
import { whileOn } from '../lifetimes.ts';
import { onGamepad } from './gamepad.ts';
import { onArrowKey } from './keyboard.ts';
import { showPad } from './pad.ts';
import type { Sensor, SensorName } from './sensors.ts';
import type { DirectionListener } from './stick.ts';
import { onSwipe } from './swipe.ts';

/**
 * Calls back with a straight `Direction` each time that the player steers: by swipe, arrow keys, WASD
 * or gamepad, and by the on-screen pad, tilt or voice while their switches are on.
 */
export function onDirection(stage: Stage, listener: (direction: number) => void): void {
  onSwipe(stage, listener);
  onArrowKey(stage, listener);
  onGamepad(stage, listener);
  whileOn(stage, 'pad', (signal) => showPad({ ...stage, signal }, listener));
  onSensor(stage, 'tilt', async () => (await import('./tilt.ts')).onTilt, listener);
  onSensor(stage, 'voice', async () => (await import('./voice.ts')).onVoice, listener);
}

function onSensor(
  stage: Stage,
  name: SensorName,
  load: () => Promise<Sensor>,
  listener: DirectionListener,
): void {
  whileOn(stage, name, (signal) => {
    const giveUp = (): void => {
      if (!signal.aborted) stage.preferences.set(name, false);
    };
    load()
      .then((sensor) => sensor({ signal, listener, giveUp }))
      .catch(giveUp);
  });
}
