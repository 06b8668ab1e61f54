package dev.backstop.benchmarks.bench;

import dev.backstop.benchmarks.bench.contender.Job;

/** The events that one run must apply: {@code count} of them, numbered from {@code first}. */
record Feed(Job.Source source, int first, int count) {}
