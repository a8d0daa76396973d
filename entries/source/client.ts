export * from '../../web-client/sdk/index.ts';
