/**
 * The rules of a message's life, as code that only computes: it has no threads, store, meters or
 * clock. {@link dev.backstop.internal.rules.MessageRules} is the way in. The runtime carries out
 * what the rules decide, and so does the simulation in the tests.
 */
@NullMarked
package dev.backstop.internal.rules;

import org.jspecify.annotations.NullMarked;
