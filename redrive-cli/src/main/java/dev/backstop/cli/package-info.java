/** The commands of {@code redrive-cli}, a thin layer over {@link dev.backstop.triage.Triage}. */
@NullMarked
package dev.backstop.cli;

import org.jspecify.annotations.NullMarked;
