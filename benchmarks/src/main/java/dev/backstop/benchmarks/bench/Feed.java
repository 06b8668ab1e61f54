package dev.backstop.benchmarks.bench;

import dev.backstop.benchmarks.bench.contender.RunSpec;

/** The events that one run must apply: {@code count} of them, numbered from {@code first}. */
record Feed(RunSpec.Source source, int first, int count) {}
