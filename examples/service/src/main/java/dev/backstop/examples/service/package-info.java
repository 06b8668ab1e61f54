/** A handler for the consumer service. */
@NullMarked
package dev.backstop.examples.service;

import org.jspecify.annotations.NullMarked;
