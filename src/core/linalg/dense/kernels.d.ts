type Kernel = (...addressesAndSizes: number[]) => void;

/** The compiled form of kernels.as, which describes each of these. */
export interface Kernels {
  memory: { buffer: ArrayBuffer; grow: (pages: number) => number };
  addProducts: Kernel;
  addColumns: Kernel;
  totalColumns: Kernel;
  addCells: Kernel;
  totalCells: Kernel;
  shiftAndWeigh: Kernel;
  interleave: Kernel;
  addByCell: Kernel;
  addByPair: Kernel;
}

export function loadKernels(): Kernels;
