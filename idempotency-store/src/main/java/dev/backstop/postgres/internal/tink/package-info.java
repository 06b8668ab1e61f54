/** The only code that uses Google Tink, which is an optional dependency. */
@NullMarked
package dev.backstop.postgres.internal.tink;

import org.jspecify.annotations.NullMarked;
