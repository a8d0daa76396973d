import { gunzipSync, inflateSync } from 'node:zlib';
import { Decompress } from 'fzstd';

/** Throws if the data is damaged, or as soon as it has given more than `maxBytes`. */
type Decompressor = (data: Buffer, maxBytes: number) => Buffer;

export const DECOMPRESSORS: ReadonlyMap<string, Decompressor> = new Map<string, Decompressor>([
  ['', (data) => data],
  ['zlib', (data, maxBytes) => inflateSync(data, { maxOutputLength: maxBytes })],
  ['gzip', (data, maxBytes) => gunzipSync(data, { maxOutputLength: maxBytes })],
  ['zstd', unzstd],
]);

const ZSTD_MAGIC = 0xfd2fb528;

/** The window that a compressor may ask for when it does not know how much is coming. */
const USUAL_WINDOW_BYTES = 8 * 2 ** 20;

function unzstd(data: Buffer, maxBytes: number): Buffer {
  // The library allocates whatever window each frame asks for, so the frame is checked first.
  const { windowBytes, headerBytes, checksumBytes } = readFrameHeader(data);
  if (windowBytes > Math.max(2 * maxBytes, USUAL_WINDOW_BYTES)) throw new RangeError('too large');
  if (endOfBlocks(data, headerBytes) + checksumBytes !== data.length) {
    throw new Error('not one whole frame');
  }
  const blocks: Uint8Array[] = [];
  let size = 0;
  new Decompress((block) => {
    size += block.length;
    if (size > maxBytes) throw new RangeError('too large');
    blocks.push(block);
  }).push(data, true);
  return Buffer.concat(blocks);
}

interface FrameHeader {
  readonly windowBytes: number;
  readonly headerBytes: number;
  readonly checksumBytes: number;
}

function readFrameHeader(data: Buffer): FrameHeader {
  if (data.readUInt32LE(0) !== ZSTD_MAGIC) throw new Error('not zstd');
  const flags = data.readUInt8(4);
  const isOneSegment = (flags & 0x20) !== 0;
  const sizeAt = (isOneSegment ? 5 : 6) + ([0, 1, 2, 4][flags & 3] ?? 0);
  const sizeBytes = [isOneSegment ? 1 : 0, 2, 4, 8][flags >> 6] ?? 0;
  const size = data
    .subarray(sizeAt, sizeAt + sizeBytes)
    .reduceRight((sum, byte) => sum * 256 + byte, 0);
  const window = data.readUInt8(5);
  return {
    windowBytes: isOneSegment ? size : 2 ** (10 + (window >> 3)) * (1 + (window & 7) / 8),
    headerBytes: sizeAt + sizeBytes,
    checksumBytes: flags & 4 ? 4 : 0,
  };
}

function endOfBlocks(data: Buffer, start: number): number {
  let end = start;
  for (let isLast = false; !isLast;) {
    const header = data.readUIntLE(end, 3);
    const isOneByteRepeated = ((header >> 1) & 3) === 1;
    end += 3 + (isOneByteRepeated ? 1 : header >> 3);
    isLast = (header & 1) === 1;
  }
  return end;
}
