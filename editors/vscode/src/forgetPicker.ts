/** The Quick Pick of the Forget command. */

import * as vscode from "vscode";

export interface LearnedEntry {
  text: string;
  kind: "word" | "passage";
  count: number;
}

interface Item extends vscode.QuickPickItem {
  /** Undefined for `TYPED_WORDS_ITEM`. */
  text?: string;
}

/**
 * The store also holds words that it does not list. VS Code sorts items by how well their labels match the input, so this
 * label is only an icon: it matches no input, and sorts after every match.
 */
const TYPED_WORDS_ITEM: Item = { label: "$(edit)", description: "Erase each word above, as typed", alwaysShow: true };

function createItem({ text, kind, count }: LearnedEntry): Item {
  const label = text.replaceAll("\n", " ⏎ ").replaceAll("$(", "\\$(");
  return { label, description: `${kind}, written ${String(count)} times`, text };
}

/** Returns the texts to erase, or undefined if the user cancels. */
export function pickTextsToForget(entries: LearnedEntry[], initialValue: string): Promise<string[] | undefined> {
  const picker = vscode.window.createQuickPick<Item>();
  picker.title = "Erase a word or passage from what Foreword has learned";
  picker.value = initialValue;
  // Assigned once. An assignment arrives asynchronously and resets the selection, which could happen just before Enter.
  picker.items = [...entries.map(createItem), TYPED_WORDS_ITEM];
  picker.show();
  return new Promise((resolve) => {
    picker.onDidAccept(() => {
      const [item] = picker.selectedItems;
      const texts = item?.text === undefined ? picker.value.match(/\S+/g) : [item.text];
      if (item && texts) {
        resolve(texts);
        picker.hide();
      }
    });
    picker.onDidHide(() => {
      resolve(undefined);
      picker.dispose();
    });
  });
}
