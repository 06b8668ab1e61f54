/** The threads that run the user's code, each task under a timeout. */
@NullMarked
package dev.backstop.internal.workers;

import org.jspecify.annotations.NullMarked;
