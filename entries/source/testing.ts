export * from '../../engine/testing/index.ts';
