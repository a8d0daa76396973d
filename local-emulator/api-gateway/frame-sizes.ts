const MASK_BYTES = 4;
const EXTENDED_LENGTH_BYTES: Readonly<Record<number, number>> = { 126: 2, 127: 8 };

/**
 * Follows the frame headers in a client's byte stream. For each frame it reports the payload's
 * length, and how many whole messages came before it. The gateway limits frames as well as
 * messages, and `ws` shows only whole messages.
 */
export function watchFrameSizes(
  onFrame: (payloadBytes: number, messagesBefore: number) => void,
): (chunk: Buffer) => void {
  let header: number[] = [];
  let bytesToSkip = 0;
  let messages = 0;
  return (chunk) => {
    let offset = 0;
    while (offset < chunk.length) {
      if (bytesToSkip > 0) {
        const skipped = Math.min(bytesToSkip, chunk.length - offset);
        bytesToSkip -= skipped;
        offset += skipped;
        continue;
      }
      header.push(chunk.readUInt8(offset++));
      const payloadBytes = payloadLength(header);
      if (payloadBytes === undefined) continue;
      onFrame(payloadBytes, messages);
      if (endsMessage(header)) messages += 1;
      header = [];
      bytesToSkip = MASK_BYTES + payloadBytes;
    }
  };
}

/** A final frame that is no control frame (RFC 6455, section 5.2). */
function endsMessage([first = 0]: readonly number[]): boolean {
  return (first & 0x88) === 0x80;
}

/** Undefined until the header's length field is whole. */
function payloadLength([, second, ...extended]: readonly number[]): number | undefined {
  if (second === undefined) return undefined;
  const shortLength = second & 0x7f;
  const extendedBytes = EXTENDED_LENGTH_BYTES[shortLength];
  if (extendedBytes === undefined) return shortLength;
  if (extended.length < extendedBytes) return undefined;
  return extended.reduce((length, byte) => length * 256 + byte, 0);
}
