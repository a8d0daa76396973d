export { AStar, type PathOptions } from './a-star.ts';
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
