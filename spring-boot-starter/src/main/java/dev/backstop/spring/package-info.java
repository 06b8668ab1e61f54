/** Runs handler beans from {@code backstop.*} properties, inside Spring's transactions. */
@NullMarked
package dev.backstop.spring;

import org.jspecify.annotations.NullMarked;
