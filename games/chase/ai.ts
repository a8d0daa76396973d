import { defineAi } from 'ghostloop';
import { playRunner } from './ai/bot.ts';
import { cutOff } from './ai/hunting.ts';
import { crowdTargetOf, targetOf } from './ai/personalities.ts';
import { Vicinity } from './ai/vicinity.ts';
import { Ways } from './ai/ways.ts';
import rules from './rules.ts';
import { tipOf } from './rules/ghosts.ts';
import { packMoves } from './rules/moves.ts';
import type { Briefing, Plan, Question, Squad } from './rules/planning.ts';

type Answer = { name: 'plan'; args: Plan }[];

export default defineAi(rules, (maze) => {
  const ways = new Ways(maze.haunt, maze.starts[0] ?? 0);
  ways.rehearse(maze.homes, maze.starts[0] ?? 0);
  const vicinity = new Vicinity(maze.floor);

  function pathFor(ghost: number, question: Question, briefing: Briefing): number[] {
    const { cell: from, heading } = question;
    const to = targetOf(maze, ghost, question, briefing);
    return ways.onward(from, heading, to) ?? ways.shortest(from, to);
  }

  /** The path after `move` is only for when the next answer is late. */
  function pathBy(move: number, ghost: number, question: Question, briefing: Briefing): number[] {
    const cell = maze.haunt.neighbor(question.cell, move);
    const to = targetOf(maze, ghost, { ...question, cell }, briefing);
    return [move, ...(ways.onward(cell, move, to) ?? [])];
  }

  function march(squad: Squad, briefing: Briefing): Answer {
    const byTarget = new Map<number, Squad>();
    for (const member of squad) {
      const to = crowdTargetOf(maze, member.id, member.question, briefing);
      byTarget.set(to, [...(byTarget.get(to) ?? []), member]);
    }
    return [...byTarget].flatMap(([to, members]) => {
      const paths = ways.converging(
        members.map(({ question }) => question.cell),
        to,
      );
      return members.flatMap(({ id, question }, index) => answer(id, question, paths[index] ?? []));
    });
  }

  return {
    bots: { think: playRunner },
    march: { run: (squad, { briefing }) => march(squad, briefing) },
    route: {
      run: (question, { key: ghost, briefing }) =>
        answer(ghost, question, pathFor(ghost, question, briefing)),
    },
    hunt: {
      run(hunter, { key: ghost, briefing }) {
        const question: Question = { ...tipOf(maze, hunter), mood: 'hunting' };
        const move = briefing.pack && cutOff(maze, vicinity, hunter, briefing.pack);
        if (move === undefined) return answer(ghost, question, pathFor(ghost, question, briefing));
        return answer(ghost, question, pathBy(move, ghost, question, briefing));
      },
    },
  };
});

function answer(ghost: number, { cell: from, mood }: Question, path: readonly number[]): Answer {
  return [{ name: 'plan', args: { ghost, from, mood, route: packMoves(path) } }];
}
