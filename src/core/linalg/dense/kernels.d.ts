type Kernel = (...addressesAndSizes: number[]) => void;

/** The compiled form of kernels.as, which describes each of these. */
export interface Kernels {
  memory: { buffer: ArrayBuffer };
  addProducts: Kernel;
  addColumns: Kernel;
  totalColumns: Kernel;
  addCells: Kernel;
  totalCells: Kernel;
  shiftAndWeigh: Kernel;
  interleave: Kernel;
  addByCell: Kernel;
  addByPair: Kernel;
  weighDeviations: Kernel;
}

/** With a memory of so many pages of 64 KiB. */
export function loadKernels(pages: number): Kernels;
