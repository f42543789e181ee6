name: Test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - run: npm ci
      - run: npm run lint
      - run: npm run typecheck
      - run: npm run test:unit
      # Without code-server, these download desktop VS Code through @vscode/test-electron.
      - run: xvfb-run -a npm run test:host
        if: runner.os == 'Linux'
      - run: npm run test:host
        if: runner.os != 'Linux'
      - run: npm run package
