/** Shared with Backstop's own tests and benchmarks. Not API: it may change in any release. */
@NullMarked
package dev.backstop.testkit.internal;

import org.jspecify.annotations.NullMarked;
