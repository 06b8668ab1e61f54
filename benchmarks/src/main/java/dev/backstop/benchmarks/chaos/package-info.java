/** The chaos run: consumers in separate processes, faults of every type, and a checker. */
@NullMarked
package dev.backstop.benchmarks.chaos;

import org.jspecify.annotations.NullMarked;
