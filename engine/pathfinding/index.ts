export { AStar, type AStarOptions, type SearchOptions } from './a-star.ts';
export { FlowField, UNREACHED } from './flow-field.ts';
export {
  Direction,
  DIRECTIONS,
  Grid,
  NO_CELL,
  opposite,
  stepX,
  stepY,
  type GridShape,
} from './grid.ts';
export { Pathfinder } from './pathfinder.ts';
export { Regions, type Region } from './regions.ts';
