import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';

/** The page holds no data: everything from the file arrives as messages and is drawn as text. */
export function panelHtml(webview: vscode.Webview, dist: vscode.Uri): string {
  const nonce = randomUUID();
  const asset = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(dist, name)).toString();
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; style-src ${webview.cspSource} 'nonce-${nonce}'; script-src 'nonce-${nonce}'">
    <meta property="csp-nonce" content="${nonce}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <link rel="stylesheet" href="${asset('webview.css')}">
    <title>Fullrank</title>
  </head>
  <body><script nonce="${nonce}" src="${asset('webview.js')}"></script></body>
</html>`;
}
