/** Reads JSON into users' classes without changing a value. Not part of the API. */
@NullMarked
package dev.backstop.internal.json;

import org.jspecify.annotations.NullMarked;
