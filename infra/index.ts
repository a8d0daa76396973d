// `ghostloop/cdk`: the construct, and the two steps that make its `bundle` prop.
export { bundleProject, type Bundle } from './bundling/bundle.ts';
export { loadProject, type Project, type ProjectGame, type ProjectOptions } from './project.ts';
export { Ghostloop } from './stack/ghostloop.ts';
export type { GhostloopProps } from './stack/props.ts';
