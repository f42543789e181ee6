import { workerData, type MessagePort } from 'node:worker_threads';
import { spellPiece, type CsvPiece } from '../core/export/csv';

// A thread that spells the pieces of a CSV that it is sent, and answers in their order.

const port = workerData as MessagePort;
port.on('message', (piece: CsvPiece) => port.postMessage(spellPiece(piece)));
