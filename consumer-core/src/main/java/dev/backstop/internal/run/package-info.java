/** The one path on which live and parked messages are decoded, attempted and given an outcome. */
@NullMarked
package dev.backstop.internal.run;

import org.jspecify.annotations.NullMarked;
