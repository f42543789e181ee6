// Words by which a row shows that it is not data.

const totalLabel =
  /(?<![\p{L}\d])(?:(?:sub|grand)[- ]?)?(?:totals?|totale|totaal|totaux|gesamt|insgesamt|(?:zwischen|gesamt)?summe)(?![\p{L}\d])|^sum:?$/iu;
const summaryLabel = /^(?:(?:grand |sub-?)?totals?|sum|average|mean):?$/i;
/** Qualtrics and SurveyMonkey write these under the header. */
const surveyCell = /^(?:\{\s*"ImportId"\s*:.*|(?:Open-Ended )?Response)$/s;

/** As in "Total", "North subtotal" or "Total: 2023". */
export function saysTotal(text: string): boolean {
  return text.length < 80 && totalLabel.test(text);
}

/** What such a label is the total of: "North", or nothing. */
export function subjectOfTotal(text: string): string {
  return text.replace(totalLabel, '').replace(/^[\s:(–-]*(?:(?:for|of) )?|[\s:)–-]*$/g, '');
}

/** A label that is enough by itself to make a row doubtful. */
export function saysSummary(text: string): boolean {
  return summaryLabel.test(text) || /^(?:sub-?)?total\s*[:(–-]|\s(?:sub-?)?total$/i.test(text);
}

export function isSurveyCell(text: string): boolean {
  return surveyCell.test(text);
}
