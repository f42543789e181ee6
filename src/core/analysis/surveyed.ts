import type { Checkpoint } from '../base/checkpoint';
import type { VariableStore } from '../design/variable-store';
import type { Survey } from '../findings/survey';
import type { TableReport } from '../report/report';
import type { Table } from '../table/table';

/** A table with what is cached on it. */
export interface Surveyed {
  table: Table;
  store: VariableStore;
  survey: Survey;
  describe(checkpoint: Checkpoint): TableReport;
}
