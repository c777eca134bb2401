// Reads what `pack` in scene.py writes.

const TYPES = {
  uint8: Uint8Array,
  int16: Int16Array,
  int32: Int32Array,
  float32: Float32Array,
  float64: Float64Array,
};

/** The header's fields and the arrays, by name, in one object. */
export function unpack(bytes) {
  const length = new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  const { arrays, ...fields } = JSON.parse(new TextDecoder().decode(bytes.subarray(4, 4 + length)));
  let offset = bytes.byteOffset + 4 + length;
  for (const [name, type, size] of arrays) {
    const end = offset + size * TYPES[type].BYTES_PER_ELEMENT;
    fields[name] = new TYPES[type](bytes.buffer.slice(offset, end)); // a copy, since the blob is not aligned
    offset = end;
  }
  return fields;
}

export function fromBase64(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return bytes;
}
