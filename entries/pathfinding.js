export * from '#pathfinding';
