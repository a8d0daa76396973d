import { chooseSettings, optionsOf, packedMapOf, type GameBuild } from '../../engine/game/build.ts';
import { Random } from '../../engine/game/random.ts';
import { LocalRoom } from '../../engine/testing/local-room.ts';
import { ScriptedPlayers } from '../../engine/testing/scripted-players.ts';
import { stageOf } from '../../engine/testing/simulation.ts';
import { unpackMap } from '../../engine/world/packed-map.ts';
import type { LoadPlan } from '../load/plan.ts';
import { Meter, type Samples } from './meter.ts';
import { workClock } from './work-clock.ts';

type Plan = Pick<LoadPlan, 'players' | 'options' | 'seconds' | 'rate'> & {
  readonly game: GameBuild;
};

/**
 * Plays the plan's seconds in this thread, unpaced, and then the same again. Each frame and task
 * counts at the quicker of its two times, which leaves out compiling and most pauses.
 */
export function measure(plan: Plan, now = workClock()): Samples {
  const [cold, warm] = [play(plan, new Meter(now)), play(plan, new Meter(now))];
  const isSameMatch =
    cold.tasks.length === warm.tasks.length &&
    warm.frames.every(({ taskCount }, index) => taskCount === cold.frames[index]?.taskCount);
  // A game that is out of sync gives nothing to pair.
  const other = isSameMatch ? cold : warm;
  return {
    frames: warm.frames.map(({ stepMs, aiMs, taskCount }, index) => ({
      stepMs: Math.min(stepMs, other.frames[index]?.stepMs ?? stepMs),
      aiMs: Math.min(aiMs, other.frames[index]?.aiMs ?? aiMs),
      taskCount,
    })),
    tasks: warm.tasks.map((task, index) => ({
      ...task,
      runMs: Math.min(task.runMs, other.tasks[index]?.runMs ?? task.runMs),
    })),
    briefingBytes: warm.briefingBytes,
    // A slave prepares while it is cold.
    prepareMs: cold.prepareMs,
  };
}

/** When a match ends, the players start another. */
function play(
  { game, players: count, options: asked, seconds, rate }: Plan,
  meter: Meter,
): Samples {
  const { rules } = game;
  const settings = chooseSettings(game, asked);
  const stage = stageOf(rules, {
    ai: game.ai && meter.watch(game.ai),
    options: optionsOf(rules, settings.options),
    map: unpackMap(packedMapOf(game, settings.map)),
  });
  const frames = seconds * rules.frameRate;
  for (let seed = 1; meter.frames.length < frames; seed++) {
    const left = frames - meter.frames.length;
    const room = new LocalRoom(meter.simulate({ ...stage, seed }));
    new ScriptedPlayers(room, rules, { count, rate, random: new Random(seed) }).playUntil(left);
    if (!room.isStarted) {
      throw new Error(`"${rules.id}" did not start with ${count} players. Change --players.`);
    }
  }
  return meter;
}
