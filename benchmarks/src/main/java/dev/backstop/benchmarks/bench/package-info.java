/** The peer benchmark, {@code bin/bench}. This JVM holds the brokers and takes the measurements. */
@NullMarked
package dev.backstop.benchmarks.bench;

import org.jspecify.annotations.NullMarked;
