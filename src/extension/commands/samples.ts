import * as vscode from 'vscode';

const samples = [
  { label: 'housing.csv', description: 'Synthetic house prices, with a nested region and a total beside its parts' },
  { label: 'checkout.csv', description: 'An A/B test of a page, on phones and desktops' },
  { label: 'subscribers.csv', description: 'Who leaves and when, with gaps and a rating' },
  { label: 'cafe.csv', description: 'Daily sales and the weather' },
  { label: 'shops.csv', description: 'A panel of shops, half of them refitted' },
  { label: 'toy.csv', description: 'Seven rows and two categories: the dummy trap at its smallest' },
];

/** Opens a copy, in the extension's storage, so that edits and saved models have somewhere to go. */
export async function openSample(
  { extensionUri, globalStorageUri }: vscode.ExtensionContext,
  name: unknown,
): Promise<vscode.Uri | undefined> {
  const sample =
    samples.find(({ label }) => label === name) ??
    (await vscode.window.showQuickPick(samples, { title: 'Open a Sample' }));
  if (!sample) return undefined;
  const { fs } = vscode.workspace;
  const copy = vscode.Uri.file(vscode.Uri.joinPath(globalStorageUri, 'samples', sample.label).fsPath);
  const original = vscode.Uri.joinPath(extensionUri, 'media', 'samples', sample.label);
  if (!(await fs.stat(copy).then(Boolean, () => false))) await fs.writeFile(copy, await fs.readFile(original));
  await vscode.window.showTextDocument(copy, { preview: false, viewColumn: vscode.ViewColumn.One });
  return copy;
}
