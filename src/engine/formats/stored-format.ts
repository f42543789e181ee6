import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type Refusal, refuse } from '../../core/base/refusal';
import { bytesOf, type Content, sizeOf } from '../source';

// Which of the formats that are no text a file is in. Their readers are loaded only when one is met.

export function formatOf(content: Content): 'parquet' | 'workbook' | Refusal | undefined {
  const head = bytesOf(content, 0, 8).toString('latin1');
  if (/^PAR[1E]\p{Cc}/u.test(head)) return 'parquet';
  if (head.startsWith('PK\x03\x04')) return 'workbook';
  if (!head.startsWith('\xd0\xcf\x11\xe0')) return undefined;
  // An encrypted workbook is kept in the container of the old ones.
  const isEncrypted = [0, Math.max(0, sizeOf(content) - 2 ** 20)].some((start) =>
    bytesOf(content, start, 2 ** 20).includes('EncryptedPackage', 0, 'utf16le'),
  );
  return refuse(
    'binary-file',
    isEncrypted
      ? 'This workbook is encrypted. Save a copy without its password.'
      : 'This is a spreadsheet in the old .xls format. Save it as .xlsx or CSV.',
  );
}

/** The Parquet files in a folder and below it, as Spark and DuckDB write the parts of one table. */
export function partsIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter(
      (name) =>
        /\.(parquet|parq|pq)$/i.test(name) && !/(^|[\\/])[._]/.test(name) && statSync(join(folder, name)).isFile(),
    )
    .sort(new Intl.Collator('en', { numeric: true }).compare);
}

/** One file of a table. In a folder, its path may give it cells, as in year=2024/part-0.parquet. */
export interface StoredPart {
  name: string;
  content: Content;
}
