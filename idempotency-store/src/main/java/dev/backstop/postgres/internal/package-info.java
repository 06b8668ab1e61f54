/** Joins the store's parts for one consumer. Not part of the API. */
@NullMarked
package dev.backstop.postgres.internal;

import org.jspecify.annotations.NullMarked;
