/**
 * What {@code bin/demo} runs. {@link dev.backstop.examples.demo.PaymentHandler} is the part that a
 * team would write.
 */
@NullMarked
package dev.backstop.examples.demo;

import org.jspecify.annotations.NullMarked;
