/** Makes outcomes durable, many to a transaction. */
@NullMarked
package dev.backstop.internal.commit;

import org.jspecify.annotations.NullMarked;
