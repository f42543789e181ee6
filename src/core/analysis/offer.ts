import { transforms } from '../design/transforms/transforms';
import { families } from '../family/families';
import type { Offer } from '../report/offer';

export const offer: Offer = {
  functions: transforms.map(({ name, aliases, parameters, summary, isOutermost }) => ({
    name,
    aliases,
    parameters,
    summary,
    isOutermost,
  })),
  families: families.map(({ name, title, links }) => ({ name, title, isLeastSquares: !!links[0].isLeastSquares })),
};
