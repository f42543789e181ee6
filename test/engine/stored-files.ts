// Parquet files and workbooks for the tests.
import { strToU8, zipSync } from 'fflate';
import { parquetWriteBuffer } from 'hyparquet-writer';

export function parquet(columns: Record<string, unknown[]>, rowGroupSize = 7): Uint8Array {
  const columnData = Object.entries(columns).map(([name, data]) => ({ name, data }));
  return new Uint8Array(parquetWriteBuffer({ columnData, rowGroupSize }));
}

/** Columns of 128-bit decimals, from their digits without the point. */
export function decimals(scale: number, columns: Record<string, (bigint | null)[]>): Uint8Array {
  const columnData = Object.entries(columns).map(([name, data]) => ({ name, data }));
  const type = {
    type: 'FIXED_LEN_BYTE_ARRAY',
    type_length: 16,
    converted_type: 'DECIMAL',
    precision: 38,
    scale,
  } as const;
  const schema = [
    { name: 'root', num_children: columnData.length },
    ...columnData.map(({ name }) => ({ name, repetition_type: 'OPTIONAL' as const, ...type })),
  ];
  return new Uint8Array(parquetWriteBuffer({ columnData, schema }));
}

/** A formula has its last value, an error its name, and a date is stored as its serial number. */
export type SheetCell =
  string | number | boolean | null | { formula: string; value: number | '' } | { error: string } | { serial: number };

const namespace = 'http://schemas.openxmlformats.org';
const main = `xmlns="${namespace}/spreadsheetml/2006/main"`;
const escaped = (text: string) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

function cellXml(cell: SheetCell, place: string): string {
  if (cell === null) return '';
  const tag = (attributes: string, content: string) => `<c r="${place}" ${attributes}>${content}</c>`;
  if (typeof cell === 'string') return tag('t="inlineStr"', `<is><t>${escaped(cell)}</t></is>`);
  if (typeof cell !== 'object') return tag(typeof cell === 'boolean' ? 't="b"' : '', `<v>${Number(cell)}</v>`);
  if ('error' in cell) return tag('t="e"', `<v>${cell.error}</v>`);
  return 'serial' in cell
    ? tag('s="1"', `<v>${cell.serial}</v>`)
    : tag('', `<f>${cell.formula}</f><v>${cell.value}</v>`);
}

export function workbook(sheets: Record<string, SheetCell[][]>, isFrom1904 = false): Uint8Array {
  const names = Object.keys(sheets);
  const relations = (entries: string[][]) =>
    `<Relationships xmlns="${namespace}/package/2006/relationships">${entries.map(([type, target], at) => `<Relationship Id="r${at}" Type="${namespace}/officeDocument/2006/relationships/${type}" Target="${target}"/>`).join('')}</Relationships>`;
  const types = [
    ['workbook', 'sheet.main'],
    ['styles', 'styles'],
    ...names.map((_, at) => [`worksheets/sheet${at}`, 'worksheet']),
  ];
  const parts: Record<string, string> = {
    '[Content_Types].xml': `<Types xmlns="${namespace}/package/2006/content-types">${types.map(([part, type]) => `<Override PartName="/xl/${part}.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`).join('')}</Types>`,
    '_rels/.rels': relations([['officeDocument', 'xl/workbook.xml']]),
    'xl/_rels/workbook.xml.rels': relations([
      ...names.map((_, at) => ['worksheet', `worksheets/sheet${at}.xml`]),
      ['styles', 'styles.xml'],
    ]),
    'xl/workbook.xml': `<workbook ${main} xmlns:r="${namespace}/officeDocument/2006/relationships"><workbookPr date1904="${Number(isFrom1904)}"/><sheets>${names.map((name, at) => `<sheet name="${escaped(name)}" sheetId="${at + 1}" r:id="r${at}"/>`).join('')}</sheets></workbook>`,
    'xl/styles.xml': `<styleSheet ${main}><fonts><font/></fonts><fills><fill><patternFill/></fill></fills><borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs><cellXfs><xf numFmtId="0"/><xf numFmtId="14" applyNumberFormat="1"/></cellXfs><cellStyles><cellStyle name="Normal" xfId="0"/></cellStyles></styleSheet>`,
  };
  names.forEach((name, at) => {
    const rows = sheets[name].map(
      (cells, row) =>
        `<row r="${row + 1}">${cells.map((cell, column) => cellXml(cell, String.fromCharCode(65 + column) + (row + 1))).join('')}</row>`,
    );
    parts[`xl/worksheets/sheet${at}.xml`] = `<worksheet ${main}><sheetData>${rows.join('')}</sheetData></worksheet>`;
  });
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])));
}
