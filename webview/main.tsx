import { render } from 'preact';
import { App } from './app';
import { undoFromKeyboard } from './undo-keys';
import './styles/index.css';

document.addEventListener('keydown', undoFromKeyboard);
render(<App />, document.body);
