import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { AssemblyLocation } from '../../local-emulator/index.ts';

/** As much of a CloudFormation template's shape as an edit needs. */
export interface Template {
  Resources: Record<string, { Type: string; Properties?: Record<string, unknown> }>;
}

export function editTemplateOf(
  { assemblyDirectory, stackName }: AssemblyLocation,
  edit: (template: Template) => void,
) {
  const file = join(assemblyDirectory, `${stackName}.template.json`);
  const template: Template = JSON.parse(readFileSync(file, 'utf8'));
  edit(template);
  writeFileSync(file, JSON.stringify(template));
}
