import { transforms } from '../design/transforms/transforms';
import { families } from '../family/families';
import type { Offer } from '../report/offer';

export const offer: Offer = {
  functions: transforms.map(({ name, aliases, parameters, options, summary, isOutermost, menu }) => ({
    name,
    aliases,
    parameters,
    options,
    summary,
    isOutermost,
    menu,
  })),
  families: families.map(({ name, title, links }) => ({ name, title, isLeastSquares: !!links[0].isLeastSquares })),
};
