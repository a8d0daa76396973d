export * from '#cdk';
