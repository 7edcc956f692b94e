// A backup is one line that names its format, and then a gzip stream, whose length and checksum cover all the rest.
// That holds sections: the manifest, and each table in Postgres's binary COPY format. A section is a run of chunks,
// each led by its length, and ends with an empty one.
export const SIGNATURE = 'Skillgauge backup, format ';
export const FORMAT = 1;
export const LENGTH_BYTES = 4;
export const CHUNK_BYTES = 1 << 20;

export type Section = AsyncIterable<Buffer> | Iterable<Buffer>;
