/** Carries out, on the instances, the work that an operator has ordered. Not part of the API. */
@NullMarked
package dev.backstop.postgres.internal.replay;

import org.jspecify.annotations.NullMarked;
