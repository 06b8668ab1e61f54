package dev.backstop.cli.console;

/**
 * What every page needs to know about its reader.
 *
 * @param notice the result of the change just made, or {@link Notice#NONE}
 * @param refused the form that was just refused, or {@link RefusedForm#NONE}
 */
record PageContext(
    String csrf, String operator, boolean readOnly, Notice notice, RefusedForm refused) {
  /** What the person typed into a field of the refused form; otherwise {@code usual}. */
  String typed(String field, String usual) {
    return refused.fields().getOrDefault(field, usual);
  }

  /** For the page's other forms, into which nothing was typed. */
  PageContext untyped() {
    return new PageContext(csrf, operator, readOnly, notice, RefusedForm.NONE);
  }
}
