/** What runs in a contender's JVM: Backstop or a peer, doing one {@code RunSpec} at a time. */
@NullMarked
package dev.backstop.benchmarks.bench.contender;

import org.jspecify.annotations.NullMarked;
