import { MAX_TILED_FILE_BYTES } from '../limits.ts';
import { readText } from '../text-lines.ts';

const TILED_FILE = /\.(tsx|tsj|tx|tj|world|tiled-project|tiled-session)$/i;
const IMAGE_FILE = /\.(png|jpe?g|gif|bmp|webp|svg|tga|tiff?|ase|aseprite|psd|xcf)$/i;

const MAP_KEY = /"(layers|tilesets|infinite|renderorder|nextobjectid)"\s*:/;
const COMPANION_KEY = /"(tilecount|tiles|image)"\s*:|"type"\s*:\s*"(tileset|template)"/;

/** Whether a file is one that Tiled keeps beside its maps: a tileset, a template, an image… */
export function isTiledCompanion(file: string): boolean {
  if (TILED_FILE.test(file) || IMAGE_FILE.test(file)) return true;
  if (!/\.json$/i.test(file)) return false;
  // Judged by its keys, unparsed, so that a damaged map is still reported as one.
  const text = readText(file, MAX_TILED_FILE_BYTES);
  return !MAP_KEY.test(text) && COMPANION_KEY.test(text);
}
