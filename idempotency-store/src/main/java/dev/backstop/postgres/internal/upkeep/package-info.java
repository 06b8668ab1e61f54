/** An instance's periodic statements. Not part of the API. */
@NullMarked
package dev.backstop.postgres.internal.upkeep;

import org.jspecify.annotations.NullMarked;
