// What build.ts supplies.

declare module 'mixwell-wasm' {
  export default function instantiate(options: {
    wasmBinary: ArrayBuffer;
  }): Promise<import('./library').Binding>;
}

declare module 'mixwell-wasm-gzip' {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}

declare const WORKER_SOURCE: string;
