/** Vite bundles a style sheet with the chunk that imports it. */
declare module '*.css' {}
