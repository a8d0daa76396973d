/** IAM's, S3's and CloudFront's patterns: `*` is any run of characters, and `?` any one. */
export function wildcard(pattern: string, flags: '' | 'i' = ''): RegExp {
  const source = pattern
    .replaceAll(/[\\^$.+()[\]{}|]/g, '\\$&')
    .replaceAll(/\*+/g, '.*')
    .replaceAll('?', '.');
  return new RegExp(`^${source}$`, `s${flags}`);
}
