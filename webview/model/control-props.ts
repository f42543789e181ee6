import type { Report } from '../../src/core/report/report';
import type { FormulaView } from '../../src/core/edits/formula-view';
import type { Model } from '../../src/core/model/model';
import type { Offer } from '../../src/core/report/offer';
import type { TableReport } from '../../src/core/report/report';

/** What the controls of a model are drawn from. */
export interface ControlProps {
  model: Model;
  table: TableReport;
  report?: Report;
  view: FormulaView;
  offer: Offer;
}
