/** What a failure means and what follows from it. Free of I/O. */
@NullMarked
package dev.backstop.internal.policy;

import org.jspecify.annotations.NullMarked;
