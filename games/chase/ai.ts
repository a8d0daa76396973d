import { defineAi } from 'ghostloop';
import { AStar, opposite } from 'ghostloop/pathfinding';
import { targetOf } from './ai/personalities.ts';
import rules from './rules.ts';
import { packMoves } from './rules/moves.ts';

export default defineAi(rules, (maze) => {
  const aStar = new AStar(maze.haunt);
  return {
    route: {
      run(question, { key: ghost, briefing }) {
        const { cell: from, heading, mood } = question;
        const to = targetOf(maze, ghost, question, briefing);
        // A ghost turns back only where there is no other way.
        const path =
          aStar.findPath(from, to, { notFirst: opposite(heading) }) ?? aStar.findPath(from, to);
        return [{ name: 'plan', args: { ghost, from, mood, route: packMoves(path ?? []) } }];
      },
    },
  };
});
