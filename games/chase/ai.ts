import { defineAi } from 'ghostloop';
import { AStar, opposite } from 'ghostloop/pathfinding';
import { Arena } from './ai/arena.ts';
import { cutOff } from './ai/hunting.ts';
import { targetOf } from './ai/personalities.ts';
import rules from './rules.ts';
import { tipOf } from './rules/ghosts.ts';
import { packMoves } from './rules/moves.ts';
import type { Briefing, Plan, Question } from './rules/planning.ts';

export default defineAi(rules, (maze) => {
  const aStar = new AStar(maze.haunt);
  const arena = new Arena(maze.floor);

  function pathFor(ghost: number, question: Question, briefing: Briefing): number[] {
    const { cell: from, heading } = question;
    const to = targetOf(maze, ghost, question, briefing);
    // A ghost turns back only where there is no other way.
    const onward = aStar.findPath(from, to, { notFirst: opposite(heading) });
    return onward ?? aStar.findPath(from, to) ?? [];
  }

  /** The path after `move` is only for when the next answer is late. */
  function pathBy(move: number, ghost: number, question: Question, briefing: Briefing): number[] {
    const cell = maze.haunt.neighbor(question.cell, move);
    const to = targetOf(maze, ghost, { ...question, cell }, briefing);
    return [move, ...(aStar.findPath(cell, to, { notFirst: opposite(move) }) ?? [])];
  }

  return {
    route: {
      run: (question, { key: ghost, briefing }) =>
        answer(ghost, question, pathFor(ghost, question, briefing)),
    },
    hunt: {
      run(hunter, { key: ghost, briefing }) {
        const question: Question = { ...tipOf(maze, hunter), mood: 'hunting' };
        const move = briefing.pack && cutOff(maze, arena, hunter, briefing.pack);
        if (move === undefined) return answer(ghost, question, pathFor(ghost, question, briefing));
        return answer(ghost, question, pathBy(move, ghost, question, briefing));
      },
    },
  };
});

function answer(
  ghost: number,
  { cell: from, mood }: Question,
  path: readonly number[],
): { name: 'plan'; args: Plan }[] {
  return [{ name: 'plan', args: { ghost, from, mood, route: packMoves(path) } }];
}
