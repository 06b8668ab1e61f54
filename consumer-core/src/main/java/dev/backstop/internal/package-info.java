/** Wires a consumer's parts together, and starts and stops them. Not part of the API. */
@NullMarked
package dev.backstop.internal;

import org.jspecify.annotations.NullMarked;
