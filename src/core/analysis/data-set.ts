import type { Checkpoint } from '../base/checkpoint';
import type { NoticeCode } from '../base/notice';
import { isRefusal, type Refusal } from '../base/refusal';
import { VariableStore } from '../design/variable-store';
import { type ModelDesign, resolveModel } from '../estimators/resolve';
import { Survey } from '../findings/survey';
import type { Model } from '../model/model';
import { applyPatch } from '../model/patch';
import type { Prediction, UnseenRule } from '../report/prediction';
import type { Report, TableReport } from '../report/report';
import type { Table } from '../table/table';
import { type CheckedModel, checkModel, scanColumns, type Surveyed } from './check';
import { firstModel } from './first-model';
import { fitChecked, type FittedModel } from './fit';
import { fixAll } from './fix-all';
import { predictTable } from './predict/prediction';
import { describeTable } from './table-report';

const aboutErrors: NoticeCode[] = ['serial-correlation', 'repeated-units', 'unequal-variance'];

/** A table with all that has been computed on it. The engine and the command line put their questions to this. */
export class DataSet implements Surveyed {
  readonly store: VariableStore;
  readonly survey: Survey;
  private description?: TableReport;
  /** Follow-up questions are about the model that was asked about last. */
  private last?: { key: string; checked: CheckedModel | Refusal; fitted?: FittedModel | Refusal };

  constructor(
    readonly table: Table,
    eliminateAbove?: number,
  ) {
    this.store = new VariableStore(table, eliminateAbove);
    this.survey = new Survey(table);
  }

  describe(checkpoint: Checkpoint): TableReport {
    return (this.description ??= describeTable(this.survey, checkpoint));
  }

  /** The exact dependencies among the columns, up to so many design columns. With a target, also what gives that away. */
  scan(model: Model, mostColumns: number, checkpoint: Checkpoint, target?: string): Report | Refusal {
    return scanColumns(this, model, mostColumns, checkpoint, target);
  }

  design(model: Model): ModelDesign | Refusal {
    return resolveModel(this.store, model);
  }

  check(model: Model, checkpoint: Checkpoint): CheckedModel | Refusal {
    return this.remember(model, checkpoint).checked;
  }

  fit(model: Model, checkpoint: Checkpoint): FittedModel | Refusal {
    const last = this.remember(model, checkpoint);
    return isRefusal(last.checked) ? last.checked : (last.fitted ??= fitChecked(last.checked, checkpoint));
  }

  /** Predicts these rows from a fit on others. This table must have been read by the reading of that fit's spec. */
  predict(fitted: FittedModel, rule: UnseenRule): Prediction | Refusal {
    return predictTable(fitted, this.table, rule);
  }

  fixAll(model: Model, checkpoint: Checkpoint): Model | Refusal {
    return fixAll(this.store, model, checkpoint);
  }

  /** The model that the panel opens on. It starts with the errors that the notices about its residuals would ask for. */
  firstModel(start: Model, checkpoint: Checkpoint): ReturnType<typeof firstModel> {
    const first = firstModel(this, start);
    if (isRefusal(first) || start.se !== undefined) return first;
    let { model } = first;
    // A panel may need clusters by its units, and then by its times.
    for (let round = 0; round < 2; round++) {
      const fitted = this.fit(model, checkpoint);
      const notices = isRefusal(fitted) ? [] : fitted.firstReport.notices;
      model = applyPatch(model, notices.find(({ code }) => aboutErrors.includes(code))?.fixes?.[0]?.patch ?? {});
    }
    return { ...first, model };
  }

  private remember(model: Model, checkpoint: Checkpoint): NonNullable<DataSet['last']> {
    const key = JSON.stringify(model);
    if (this.last?.key === key) return this.last;
    const entry = { key, checked: checkModel(this, model, checkpoint) };
    // While a formula is broken, the panel goes on asking about the last one that worked.
    return isRefusal(entry.checked) ? entry : (this.last = entry);
  }
}
