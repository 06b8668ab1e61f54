package dev.backstop.cli.console;

import dev.backstop.cli.text.HumanFormat;

/** What the next page says of the change just made. */
record Notice(String text, boolean success) {
  static final Notice NONE = new Notice("", true);

  static Notice of(String text) {
    return new Notice(text, true);
  }

  /** For a change to many, which is a success only if it reached some, and all that it showed. */
  static Notice of(long changed, long shown, String text) {
    if (changed == 0) {
      return new Notice("Nothing was changed: none of them needed it any more.", false);
    }
    return changed < shown
        ? new Notice(text + " " + HumanFormat.leftAlone(shown - changed), false)
        : of(text);
  }
}
