import { byColumn } from '../base/names';
import type { Notice } from '../base/notice';
import { type Refusal, refuse } from '../base/refusal';
import type { RefusalCode } from '../base/refusal-codes';
import { type Design, usedColumns } from '../design/design';
import type { Model } from '../model/model';
import type { Table } from '../table/table';

/** The notices that must be answered before these columns can be modelled. To give a column's type answers too. */
export function questionsAbout(notices: Notice[], used: string[], { names }: Table, model: Model): Notice[] {
  const choices = byColumn(names, model.columns);
  return notices.filter(({ asks }) => asks?.some((name) => used.includes(name) && !choices[names.indexOf(name)]?.type));
}

/** A guess that may be wrong must not become a coefficient, so the first such notice is a refusal. */
export function firstQuestion(design: Design, notices: Notice[]): Refusal | undefined {
  const question = questionsAbout(notices, usedColumns(design), design.store.table, design.model.stored).at(0);
  return question && ask(question);
}

export function ask({ code, message, fixes, settings, lines }: Notice): Refusal {
  return refuse(code as RefusalCode, message, { fixes, settings, line: lines?.[0] });
}
