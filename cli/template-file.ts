import { readFileSync, writeFileSync } from 'node:fs';

/** As much of a CloudFormation template's shape as an edit needs. */
export interface Template {
  Resources: Record<string, { Type: string; Properties?: Record<string, unknown> }>;
}

export function editTemplateFile(file: string, edit: (template: Template) => void): void {
  const template: Template = JSON.parse(readFileSync(file, 'utf8'));
  edit(template);
  writeFileSync(file, JSON.stringify(template));
}
