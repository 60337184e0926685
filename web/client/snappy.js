// Raw Snappy, in which sprites carry their pixels.

const [LITERAL, NEAR_COPY, COPY] = [0, 1, 2];
const LONGEST_SHORT_LITERAL = 60;

/**
 * @param {Uint8Array} input
 * @param {number} size How many bytes it must hold.
 */
export function decompress(input, size) {
  const output = new Uint8ClampedArray(size);
  let [read, written] = [0, 0];
  /** @param {number} bytes */
  const number = (bytes) => {
    let value = 0;
    for (let shift = 0; shift < 8 * bytes; shift += 8) value |= input[read++] << shift;
    return value >>> 0;
  };
  // The stream opens with its size as a varint, which the caller already knows.
  while (input[read++] & 0x80);
  while (read < input.length) {
    const tag = input[read++];
    const kind = tag & 3;
    let length = (tag >> 2) + 1;
    if (kind === LITERAL) {
      if (length > LONGEST_SHORT_LITERAL) length = number(length - LONGEST_SHORT_LITERAL) + 1;
      output.set(input.subarray(read, (read += length)), written);
      written += length;
      continue;
    }
    if (kind === NEAR_COPY) length = ((tag >> 2) & 7) + 4;
    const distance =
      kind === NEAR_COPY ? ((tag >> 5) << 8) | number(1) : number(kind === COPY ? 2 : 4);
    // A copy may overlap itself, which is how runs are written.
    for (const end = written + length; written < end; written++) {
      output[written] = output[written - distance];
    }
  }
  if (written !== size) throw new Error("a sprite's pixels do not fit its size");
  return output;
}
