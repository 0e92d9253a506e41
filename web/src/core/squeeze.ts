// Lossless compression for files that hold SPIR-V: the planner's module, and packs. It makes them a
// quarter of the size that gzip alone does, and it asks nothing of the server.
//
// The kernels share most of their functions, but under other ids. So each operand of each opcode goes
// in a stream of its own, as a step from the newest id or as a place among that stream's recent
// values. Shared code then repeats within gzip's reach. The streams follow one another in the order
// of their first use, each behind its length, and numbers take seven bits to a byte.
import { nextTask } from "./tasks.js";

type Bytes = Uint8Array<ArrayBuffer>;

/** The first byte of a squeezed file. Were it gzip's own, a server might undo that on the way. */
const mark = 0xb5;
const spirvMagic = 0x07230203;
const headerBytes = 20;
const [opName, opMemberName, opFunction, opFunctionEnd] = [5, 6, 54, 56];
const [lengths, plain, names, opcodes] = [-1, -2, -3, -4];
/** An operand's code is a near step; or this, and then its value; or a place above this. */
const unseen = 24;

const streamOf = (op: number, operand: number) => 2 * (4 * op + Math.min(operand, 4));
const firstOfName = (op: number) => (op === opName ? 2 : op === opMemberName ? 3 : Infinity);
/** 0, -1, 1, -2 and so on become 0, 1, 2, 3. */
const folded = (step: number) => ((step << 1) ^ (step >> 31)) >>> 0;
const unfolded = (code: number) => (code >>> 1) ^ -(code & 1);

/** Types and labels have it first. A wrong guess only costs bytes. */
function resultOperand(op: number) {
  const hasNone = op < 19 || op === 62 || op === 71 || op === 72 || (op >= 246 && op <= 255);
  return (op >= 19 && op <= 33) || op === 248 ? 1 : hasNone ? 0 : 2;
}

/** Puts a value at the front of a list, from a place in it or from just past its end. */
function promote(list: number[], place: number, value: number) {
  for (let i = Math.min(place, 1000); i > 0; i--) {
    list[i] = list[i - 1];
  }
  list[0] = value;
}

async function through(stream: GenericTransformStream, parts: Uint8Array[]): Promise<Bytes> {
  const output = new Blob(parts as Bytes[]).stream().pipeThrough(stream);
  return new Uint8Array(await new Response(output).arrayBuffer());
}

function putNumber(bytes: number[], number: number) {
  for (; number > 0x7f; number >>>= 7) {
    bytes.push((number & 0x7f) | 0x80);
  }
  bytes.push(number);
}

export async function squeeze(bytes: Uint8Array): Promise<Bytes> {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const wordAt = (at: number) => (at + 4 <= bytes.length ? view.getUint32(at, true) : 0);
  const streams = new Map<number, number[]>();
  const stream = (key: number) => streams.get(key) ?? streams.set(key, []).get(key)!;
  const copy = (key: number, first: number, end: number) => {
    const list = stream(key);
    bytes.subarray(first, end).forEach((byte) => list.push(byte));
  };

  // Instructions' first words, as they have come up. 0 ends a module.
  const heads: number[] = [];

  function putInstructions(at: number) {
    const recent: number[][] = [];
    for (let newest = 0, last = 0; ;) {
      const [op, size] = [wordAt(at) & 0xffff, wordAt(at) >>> 16];
      const goesOn = at + 4 * size <= bytes.length && (last !== opFunctionEnd || op === opFunction);
      const head = goesOn && size > 0 ? wordAt(at) : 0;
      const known = heads.indexOf(head);
      putNumber(stream(opcodes), known + 1);
      if (known < 0) {
        putNumber(stream(opcodes), head);
        heads.push(head);
      }
      if (head === 0) {
        return at;
      }
      last = op;
      for (let i = 1; i < size; i++) {
        const [key, word] = [streamOf(op, i), wordAt(at + 4 * i)];
        const step = folded(word - newest);
        if (i >= firstOfName(op)) {
          copy(names, at + 4 * i, at + 4 * i + 4);
        } else if (i === resultOperand(op)) {
          putNumber(stream(key), step);
          newest = word;
        } else if (step < Math.min(unseen, word)) {
          putNumber(stream(key), step);
        } else {
          const list = (recent[key] ??= []);
          const place = list.indexOf(word);
          putNumber(stream(key), unseen + 1 + place);
          if (place < 0) {
            putNumber(stream(key + 1), folded(word - (list[0] ?? 0)));
          }
          promote(list, place < 0 ? list.length : place, word);
        }
      }
      at += 4 * size;
    }
  }

  putNumber(stream(lengths), bytes.length);
  for (let at = 0; at < bytes.length;) {
    let end = at;
    while (end < bytes.length && wordAt(end) !== spirvMagic) {
      end++;
    }
    end = Math.min(end + headerBytes, bytes.length);
    putNumber(stream(lengths), end - at);
    copy(plain, at, end);
    at = putInstructions(end);
  }
  const parts = [...streams.values()].flatMap((list) => {
    const length: number[] = [];
    putNumber(length, list.length);
    return [Uint8Array.from(length), Uint8Array.from(list)];
  });
  const zipped = await through(new CompressionStream("gzip"), parts);
  return new Uint8Array(await new Blob([Uint8Array.of(mark), zipped]).arrayBuffer());
}

class Reader {
  at = 0;

  constructor(readonly bytes: Uint8Array) {}

  number() {
    let number = 0;
    for (let shift = 0, byte = 0x80; byte > 0x7f; shift += 7) {
      byte = this.bytes[this.at++];
      number |= (byte & 0x7f) << shift;
    }
    return number >>> 0;
  }

  take(count: number) {
    return this.bytes.subarray(this.at, (this.at += count));
  }
}

/** A file that is not squeezed comes back as it is. */
export async function unsqueeze(squeezed: Uint8Array): Promise<Bytes> {
  if (squeezed[0] !== mark) {
    return squeezed as Bytes;
  }
  const whole = new Reader(await through(new DecompressionStream("gzip"), [squeezed.subarray(1)]));
  const streams: Reader[] = [];
  const stream = (key: number) =>
    (streams[key - opcodes] ??= new Reader(whole.take(whole.number())));
  const bytes = new Uint8Array(stream(lengths).number());
  const view = new DataView(bytes.buffer);

  const heads: number[] = [];

  function takeHead() {
    const place = stream(opcodes).number() || heads.push(stream(opcodes).number());
    return heads[place - 1];
  }

  function takeInstructions(at: number) {
    const recent: number[][] = [];
    for (let newest = 0, head; (head = takeHead()) > 0; at += 4 * (head >>> 16)) {
      const [op, size] = [head & 0xffff, head >>> 16];
      view.setUint32(at, head, true);
      for (let i = 1; i < size; i++) {
        if (i >= firstOfName(op)) {
          bytes.set(stream(names).take(4 * (size - i)), at + 4 * i);
          break;
        }
        const key = streamOf(op, i);
        const code = stream(key).number();
        let word = newest + unfolded(code);
        if (i === resultOperand(op)) {
          newest = word;
        } else if (code >= unseen) {
          const list = (recent[key] ??= []);
          const place = code - unseen - 1;
          word = place < 0 ? (list[0] ?? 0) + unfolded(stream(key + 1).number()) : list[place];
          promote(list, place < 0 ? list.length : place, word);
        }
        view.setUint32(at + 4 * i, word, true);
      }
    }
    return at;
  }

  for (let at = 0; at < bytes.length; await nextTask()) {
    const length = stream(lengths).number();
    bytes.set(stream(plain).take(length), at);
    at = takeInstructions(at + length);
  }
  return bytes;
}
