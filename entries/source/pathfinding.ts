export * from '../../engine/pathfinding/index.ts';
