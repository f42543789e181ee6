import type { VNode } from 'preact';
import { classifierGrids } from '../../src/core/report/headline';
import type { Report } from '../../src/core/report/report';
import { Grid } from '../controls/grid';
import { useKept } from '../controls/kept';
import { Section } from '../controls/layout';
import { edit } from '../host';

/** Is the classifier any good? It starts closed: the yes or no of an experiment is not a thing to predict. */
export function Classifier({ report, threshold = 0.5 }: { report: Report; threshold?: number }): VNode {
  const [isOpen, setOpen] = useKept('classifier', false);
  const [figures, counts] = classifierGrids(report);
  const positive = report.fit?.classes?.[1];
  return (
    <Section
      title="As a classifier"
      hint="accuracy, threshold and mistakes"
      isOpen={isOpen}
      onToggle={() => setOpen(!isOpen)}
    >
      <Grid label="Classifier's figures" rows={figures} />
      {positive !== undefined && (
        <p class="row">
          Predict {positive} from probability {threshold.toFixed(2)}
          <input
            type="range"
            aria-label="Threshold"
            aria-valuetext={threshold.toFixed(2)}
            min="0"
            max="100"
            value={100 * threshold}
            onInput={({ currentTarget }) => edit({ threshold: currentTarget.valueAsNumber / 100 }, 'threshold')}
          />
        </p>
      )}
      <Grid
        label="Confusion table"
        rows={counts}
        classOf={(row, column) => (row >= 0 && row + 1 === column ? 'filled' : undefined)}
      />
    </Section>
  );
}
