/**
 * Looking at dead letters, changing their verdicts and redriving them. Start at {@link
 * dev.backstop.triage.Triage}.
 *
 * <p>The records here are results: Backstop creates them and may add components, so do not
 * construct or deconstruct them. Nor are the interfaces for users to implement. Text in a result
 * may come from a message, so escape it before you display it.
 */
@NullMarked
package dev.backstop.triage;

import org.jspecify.annotations.NullMarked;
